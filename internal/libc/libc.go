// Package libc gives Go the few services of the C library that it needs, through the gate.
package libc

/*
#include <errno.h>
#include <stdlib.h>

#include "../../include/xtc_prob.h"

// gate.Call takes functions of this one signature.
#define SERVICE(name) void *name(void *p, size_t a, size_t b)
#pragma GCC diagnostic ignored "-Wunused-parameter"

typedef const xtc_prob_allocator_t *theirs;

SERVICE(xtc_libc_malloc) { return malloc(a); }
SERVICE(xtc_libc_calloc) { return calloc(1, a); }
SERVICE(xtc_libc_free) { free(p); return NULL; }
SERVICE(xtc_libc_set_errno) { errno = (int)a; return NULL; }
SERVICE(xtc_libc_allocate) { theirs t = p; return t->allocate(t->context, a); }
SERVICE(xtc_libc_release) { theirs t = p; t->release(t->context, (void *)a, b); return NULL; }
*/
import "C"

import (
	"unsafe"

	"xtcprob/internal/gate"
)

// Calloc returns size zeroed bytes, or nil.
func Calloc(size uintptr) unsafe.Pointer {
	// Each thread of glibc has a cache of blocks up to this size, which calloc ignores before 2.41.
	const cached = 1024
	if size > cached {
		return gate.Call(C.xtc_libc_calloc, nil, size, 0)
	}
	block := gate.Call(C.xtc_libc_malloc, nil, size, 0)
	if block != nil {
		clear(unsafe.Slice((*byte)(block), size))
	}
	return block
}

// Free releases a block from Calloc.
func Free(block unsafe.Pointer) {
	gate.Call(C.xtc_libc_free, block, 0, 0)
}

// SetErrno sets the calling thread's errno.
func SetErrno(value uintptr) {
	gate.Call(C.xtc_libc_set_errno, nil, value, 0)
}

// Allocate asks the caller's xtc_prob_allocator_t for size bytes, which are not zeroed.
func Allocate(allocator unsafe.Pointer, size uintptr) unsafe.Pointer {
	return gate.Call(C.xtc_libc_allocate, allocator, size, 0)
}

// Release gives back a block from Allocate.
func Release(allocator, block unsafe.Pointer, size uintptr) {
	gate.Call(C.xtc_libc_release, allocator, uintptr(block), size)
}
