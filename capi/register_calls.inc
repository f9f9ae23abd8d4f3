/*
 * The exports that do so little that the gate replaces cgo's stub for them. Each is marked
 * go:noinline, or Go would keep only the copy in cgo's wrapper.
 */
REGISTER_CALL xtc_bloom_add
REGISTER_CALL xtc_bloom_add_hash
REGISTER_CALL xtc_bloom_maybe_contains
REGISTER_CALL xtc_bloom_maybe_contains_hash
REGISTER_CALL xtc_bloom_test_and_add
REGISTER_CALL xtc_bloom_view
REGISTER_CALL xtc_hll_add
REGISTER_CALL xtc_hll_add_hash
REGISTER_CALL xtc_hll_count
REGISTER_CALL xtc_hll_create
REGISTER_CALL xtc_hll_destroy
REGISTER_CALL xtc_hll_fini
REGISTER_CALL xtc_hll_init
