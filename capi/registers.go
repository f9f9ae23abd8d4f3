package main

import "runtime"

// keepRegisterCalls lists the exports that are called once per key. The gate passes their arguments
// in registers, and does not use cgo's wrappers. Those inline them, so the linker would drop them
// without this list. mk/library.mk reads it too, and the checker confirms the numbers.
func keepRegisterCalls() {
	runtime.KeepAlive([]any{
		xtc_bloom_add,                 // 3 arguments
		xtc_bloom_add_hash,            // 2 arguments
		xtc_bloom_maybe_contains,      // 3 arguments
		xtc_bloom_maybe_contains_hash, // 2 arguments
		xtc_bloom_test_and_add,        // 3 arguments
		xtc_bloom_view,                // 5 arguments
		xtc_hll_add,                   // 3 arguments
		xtc_hll_add_hash,              // 2 arguments
	})
}
