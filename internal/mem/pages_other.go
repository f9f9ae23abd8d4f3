//go:build !linux

package mem

import "unsafe"

// Only Linux gets advice about pages, and only there are files mapped.

func adviseHugePages(_, _ uintptr)         {}
func discardPages(unsafe.Pointer, uintptr) {}
func unmap(unsafe.Pointer, uintptr)        {}
