//go:build !cgo

package mem

import "unsafe"

// Without cgo there is no C caller, so its allocator has nothing to give.

func (a Allocator) askCaller(uintptr) unsafe.Pointer { return nil }

func (a Allocator) returnToCaller(unsafe.Pointer, uintptr) {}
