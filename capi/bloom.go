package main

// #include "capi.h"
import "C"

import (
	"unsafe"

	"xtcprob/internal/bloom"
)

//export xtc_bloom_init
func xtc_bloom_init(out **C.xtc_bloom_t, capacity C.size_t, rate C.double) C.int {
	return xtc_bloom_create(capacity, rate, out)
}

//export xtc_bloom_create
func xtc_bloom_create(capacity C.size_t, rate C.double, out **C.xtc_bloom_t) C.int {
	if out == nil {
		return C.XTC_E_INVAL
	}
	f, code := bloom.New(uint64(capacity), float64(rate))
	return deliver(unsafe.Pointer(out), f, code)
}

//export xtc_bloom_fini
func xtc_bloom_fini(b *C.xtc_bloom_t) { xtc_bloom_destroy(b) }

//export xtc_bloom_destroy
func xtc_bloom_destroy(b *C.xtc_bloom_t) {
	if b != nil {
		asFilter(b).Free()
	}
}

//export xtc_bloom_add
func xtc_bloom_add(b *C.xtc_bloom_t, key *C.const_void, length C.size_t) {
	if b != nil && isKey(unsafe.Pointer(key), length) {
		asFilter(b).Add(asKey(unsafe.Pointer(key), length))
	}
}

//export xtc_bloom_maybe_contains
func xtc_bloom_maybe_contains(b *C.const_bloom, key *C.const_void, length C.size_t) C.int {
	if b != nil && isKey(unsafe.Pointer(key), length) && asFilter(b).MayContain(asKey(unsafe.Pointer(key), length)) {
		return 1
	}
	return 0
}
