//go:build libc

package format

import "xtcprob/internal/linux"

// The C library can call no interface, so the one type that it needs stands for those of stream.go.
type (
	Source = linux.Stream
	Sink   = linux.Stream
)
