//go:build !cgo

package libc

import "unsafe"

// Only Go tests are built without cgo, and they have no C allocator to pass.

func Allocate(unsafe.Pointer, uintptr) unsafe.Pointer { panic("a C allocator needs cgo") }
func Release(_, _ unsafe.Pointer, _ uintptr)          { panic("a C allocator needs cgo") }
