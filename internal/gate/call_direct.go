//go:build direct

package gate

import (
	"unsafe"

	"xtcprob/internal/gate/trampoline"
)

// Call runs fn, a C function of type void *(void *, size_t, size_t).
func Call(fn, ptr unsafe.Pointer, a, b uintptr) unsafe.Pointer {
	return trampoline.Call(fn, ptr, a, b)
}
