//go:build ignore

// Package offsets tells start_up.c where this release of Go keeps two flags. The go command would
// refuse the import, so mk/library.mk runs the compiler itself.
package offsets

import (
	"internal/cpu"
	"unsafe"
)

const (
	HasAVX2 = unsafe.Offsetof(cpu.X86.HasAVX2)
	HasERMS = unsafe.Offsetof(cpu.X86.HasERMS)
)
