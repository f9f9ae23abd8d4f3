package main

// #include "capi.h"
import "C"

import (
	"unsafe"

	"xtcprob/internal/bloom"
	"xtcprob/internal/errs"
	"xtcprob/internal/hll"
)

func asFilter(b *C.xtc_bloom_t) *bloom.Filter { return (*bloom.Filter)(unsafe.Pointer(b)) }
func asSketch(h *C.xtc_hll_t) *hll.Sketch     { return (*hll.Sketch)(unsafe.Pointer(h)) }

// isKey rejects a null pointer with a length, and a length that no object can have.
func isKey(data unsafe.Pointer, length C.size_t) bool {
	return int(length) >= 0 && (data != nil || length == 0)
}

func asKey(data unsafe.Pointer, length C.size_t) string {
	return unsafe.String((*byte)(data), length)
}

// deliver stores a new handle in *out, unless making it failed.
func deliver[Core any](out unsafe.Pointer, made *Core, code errs.Code) C.int {
	if code == errs.OK {
		// As an integer, since *out may hold garbage that a write barrier must not read.
		*(*uintptr)(out) = uintptr(unsafe.Pointer(made))
	}
	return C.int(code)
}
