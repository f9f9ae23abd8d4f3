# Takes out of release 1.0's C suite what later releases changed on purpose.

# The flags 0x8 and 0x10 now have a meaning, and so has the field after the options.
s/for (uint32_t flag = 8; flag != 0;/for (uint32_t flag = v.kind == FILTER ? 0x20 : 8; flag != 0;/
s/for (size_t i = known; i < size; i += 7)/for (size_t i = known + sizeof(void *); i < size; i += 7)/

# An encoding that is not known is from a newer release.
/{ENCODING, 8, 4, XTC_E_INVAL}/d

# Intersections are estimated otherwise. The new digest is the old library's, without them.
/^TEST(fingerprint_of_counts_and_estimates/,/^}/ {
	/xtc_hll_intersection/,+1d
	s/0x5135b5c942cf1328/0xc204ca9ab3ff66a8/
}
