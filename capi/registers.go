package main

import "runtime"

// keepPerKeyCalls lists the exports that the gate calls with their arguments in registers, and not
// through cgo's wrappers. The wrappers inline them, so the linker would drop them without this list,
// which mk/library.mk reads too.
func keepPerKeyCalls() {
	runtime.KeepAlive([]any{
		xtc_bloom_add,
		xtc_bloom_add_hash,
		xtc_bloom_maybe_contains,
		xtc_bloom_maybe_contains_hash,
		xtc_bloom_test_and_add,
		xtc_hll_add,
		xtc_hll_add_hash,
	})
}
