//go:build !linux

package mem

import "unsafe"

// Only Linux gets advice about pages, and only there are files mapped.

const (
	hasHugePages                    = false
	smallPages, hugePages, collapse = 0, 0, 0
)

func advise(_, _, _ uintptr)               {}
func discardPages(unsafe.Pointer, uintptr) {}
func unmap(unsafe.Pointer, uintptr)        {}
