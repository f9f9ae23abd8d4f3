//go:build !direct

// Package gate is the crossing between C and Go, in both directions and for both builds. gate.h and
// the folder direct are the way in, and Call the way out. docs/direct-calls.md gives the reasons
// and the rules.
package gate

/*
#include <stddef.h>

static void *call(void *fn, void *ptr, size_t a, size_t b)
{
	return ((void *(*)(void *, size_t, size_t))fn)(ptr, a, b);
}
*/
import "C"

import "unsafe"

// Call runs fn, a C function of type void *(void *, size_t, size_t).
func Call(fn, ptr unsafe.Pointer, a, b uintptr) unsafe.Pointer {
	return C.call(fn, ptr, C.size_t(a), C.size_t(b))
}
