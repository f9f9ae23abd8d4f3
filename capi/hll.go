package main

// #include "capi.h"
import "C"

import (
	"unsafe"

	"xtcprob/internal/hll"
)

//export xtc_hll_init
func xtc_hll_init(out **C.xtc_hll_t, precision C.int) C.int {
	return xtc_hll_create(precision, out)
}

//export xtc_hll_create
func xtc_hll_create(precision C.int, out **C.xtc_hll_t) C.int {
	if out == nil {
		return C.XTC_E_INVAL
	}
	s, code := hll.New(int(precision))
	return deliver(unsafe.Pointer(out), s, code)
}

//export xtc_hll_fini
func xtc_hll_fini(h *C.xtc_hll_t) { xtc_hll_destroy(h) }

//export xtc_hll_destroy
func xtc_hll_destroy(h *C.xtc_hll_t) {
	if h != nil {
		asSketch(h).Free()
	}
}

//export xtc_hll_add
func xtc_hll_add(h *C.xtc_hll_t, key *C.const_void, length C.size_t) {
	if h != nil && isKey(unsafe.Pointer(key), length) {
		asSketch(h).Add(asKey(unsafe.Pointer(key), length))
	}
}

//export xtc_hll_count
func xtc_hll_count(h *C.const_hll) C.uint64_t {
	if h == nil {
		return 0
	}
	return C.uint64_t(asSketch(h).Count())
}

//export xtc_hll_merge
func xtc_hll_merge(dst *C.xtc_hll_t, src *C.const_hll) C.int {
	if dst == nil || src == nil {
		return C.XTC_E_INVAL
	}
	return C.int(asSketch(dst).Merge(asSketch(src)))
}
