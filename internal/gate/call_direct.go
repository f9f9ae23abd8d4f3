//go:build direct

package gate

import "unsafe"

// Call is the trampoline: it runs fn, as in call_runtime.go, but on the current stack.
//
//go:noescape
func Call(fn, ptr unsafe.Pointer, a, b uintptr) unsafe.Pointer
