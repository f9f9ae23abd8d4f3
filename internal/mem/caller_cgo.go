//go:build cgo

package mem

import (
	"unsafe"

	"xtcprob/internal/libc"
)

func (a Allocator) askCaller(size uintptr) unsafe.Pointer { return libc.Allocate(a.caller, size) }

func (a Allocator) returnToCaller(start unsafe.Pointer, size uintptr) {
	libc.Release(a.caller, start, size)
}
