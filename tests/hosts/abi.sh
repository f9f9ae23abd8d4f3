#!/bin/sh
# The library's exports against its header, and both against the record in abi.c.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

exported() {
	nm -D --defined-only "$LIB_DIR/libxtc_prob.so" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort
}

# needed_by FILE [FLAG]...: the library's functions that a C file refers to.
needed_by() {
	gcc -c -I"$ROOT/include" -o object.o "$@"
	nm -u object.o | grep -o 'xtc_[a-z_]*' | sort
}

link_record() {
	compile gcc -shared -fPIC -Wl,--no-undefined -I. "$hosts/abi.c"
}

# breaks NAME SCRIPT: the record must reject the header once sed has run that script on it.
breaks() {
	sed "$2" "$ROOT/include/xtc_prob.h" >xtc_prob.h
	fails_with "ABI break: $1" link_record
}

test_exports_are_those_of_the_header() {
	gcc -E -I"$ROOT/include" "$ROOT/include/xtc_prob.h" | sed 's/^#pragma redefine_extname .* \(.*\)/\1(/' |
		grep -o 'xtc_[a-z_]*(' | tr -d '(' | grep -vx xtc_strerror | sort >declared
	[ -s declared ]
	exported | diff declared -
}

test_every_export_is_recorded_and_exercised() {
	exported >exports
	needed_by "$hosts/abi.c" | diff exports -
	{
		needed_by "$hosts/exercise.c"
		needed_by "$hosts/exercise.c" -DXTC_PROB_INTERNAL
	} | sort -u | diff exports -
}

test_the_header_binds_xtcs_names_to_true_aliases() {
	needed_by "$hosts/libxtc/user.c" -isystem "$hosts/libxtc" | sed -n 's/^xtc_prob_//p' >names
	[ "$(wc -l <names)" = 13 ]
	nm -D --without-symbol-versions "$LIB_DIR/libxtc_prob.so" >shared
	nm "$LIB_DIR/libxtc_prob.a" >static
	while read -r name; do
		for symbols in shared static; do
			address=$(sed -n "s/ T xtc_$name\$//p" $symbols)
			grep -x "$address T xtc_prob_$name" $symbols
		done
	done <names
}

test_the_record_holds() {
	link_record
	readelf -d "$LIB_DIR/libxtc_prob.so" | grep -F 'soname: [libxtc_prob.so.1]'
}

test_a_changed_header_is_caught() {
	breaks xtc_hll_count 's/^uint64_t xtc_hll_count/uint32_t xtc_hll_count/'
	breaks XTC_HLL_SPARSE 's/XTC_HLL_SPARSE 0x4u/XTC_HLL_SPARSE 0x8u/'
	breaks XTC_HLL_CLASSIC 's/XTC_HLL_CLASSIC,/XTC_HLL_NEW, &/'
	breaks xtc_prob_estimate_t.low 's/value, low, high/value, high, low/'
	breaks xtc_prob_key_t 's/size_t len;/& int more;/'
	breaks xtc_bloom_view_t 's/opaque\[32\]/opaque[40]/'
	breaks xtc_prob_column_t.first 's/size_t first, n;/size_t n, first;/'
}

test_a_changed_version_is_caught() {
	exported | sed 's/.*/void &(void) {}/' >stubs.c
	LIB_DIR=$PWD
	gcc -shared -o libxtc_prob.so stubs.c -Wl,--version-script="$ROOT/capi/exports.map"
	link_record
	sed 's/XTC_2\.2/XTC_2.3/' "$ROOT/capi/exports.map" >changed.map
	gcc -shared -o libxtc_prob.so stubs.c -Wl,--version-script=changed.map
	fails_with 'xtc_hll_create@XTC_2.2' link_record
}

run_tests
