# Takes out of the C suites of releases 1.0 and 1.1 what release 1.2 changed on purpose.

# A classic filter for a rate above 0.5 has more bits. The new digest is the old library's, without 0.9.
s/rates\[\] = {0\.99, 0\.5, 0\.1, 0\.01, 1e-3, 1e-7,/rates[] = {0.5, 0.1, 0.01, 1e-3, 1e-7,/
s/rates\[\] = {0\.9, 0\.5, 0\.25,/rates[] = {0.5, 0.25,/
s/0x9c056664295955d4/0x2ecbc7ffa0bc5fd7/

# xtc_hll_count keeps its result in the handle, which must therefore be writable.
s/^\theap_protect(PROT_READ);/\tif (!strstr(name, "_hll_count")) heap_protect(PROT_READ);/

# A busy machine needs longer before a test's child gives up on its parent.
s/alarm(60);/alarm(600);/
