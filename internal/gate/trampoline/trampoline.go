//go:build direct

// Package trampoline calls C from Go on the current stack. It is apart from package gate because
// a cgo package cannot hold Go assembly.
package trampoline

import "unsafe"

// Call runs the C function fn.
//
//go:noescape
func Call(fn, ptr unsafe.Pointer, a, b uintptr) unsafe.Pointer
