package main

// #include "capi.h"
import "C"

import (
	"unsafe"

	"xtcprob/internal/mem"
)

// asAllocator takes NULL for libc, and refuses an allocator that lacks a function.
func asAllocator(theirs *C.xtc_prob_allocator_t) (mem.Allocator, bool) {
	return mem.CallersAllocator(unsafe.Pointer(theirs)), theirs == nil || theirs.allocate != nil && theirs.release != nil
}
