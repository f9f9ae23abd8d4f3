//go:build !libc

// Package memtest gives Go tests a caller's allocator that is as awkward as the contract allows.
package memtest

import (
	"math"
	"testing"
	"unsafe"

	"xtcprob/internal/mem"
)

// An Arena hands out dirty blocks, counts them, and refuses on request. It serves one goroutine.
type Arena struct{ *ledger }

type ledger struct {
	custom               mem.Custom
	sizes                map[unsafe.Pointer]uintptr
	requests, refuseFrom int
	wrongSizes           int
}

// New makes an arena. The test fails if it leaks a block, or releases one with the wrong size.
func New(t testing.TB) Arena {
	a := Arena{&ledger{sizes: map[unsafe.Pointer]uintptr{}}}
	a.custom = mem.Custom{Allocate: a.allocate, Release: a.release}
	a.Allow()
	t.Cleanup(func() {
		if len(a.sizes) != 0 || a.wrongSizes != 0 {
			t.Errorf("%d blocks leaked, and %d were released with the wrong size", len(a.sizes), a.wrongSizes)
		}
	})
	return a
}

// allocate skips a word, which leaves the block aligned to 8 bytes only.
func (l *ledger) allocate(size uintptr) unsafe.Pointer {
	l.requests++
	if l.requests > l.refuseFrom {
		return nil
	}
	words := make([]uint64, size/8+2)[1:]
	for i := range words {
		words[i] = 0xa5a5a5a5a5a5a5a5
	}
	block := unsafe.Pointer(&words[0])
	l.sizes[block] = size
	return block
}

func (l *ledger) release(block unsafe.Pointer, size uintptr) {
	if given, ok := l.sizes[block]; !ok || given != size {
		l.wrongSizes++
	}
	delete(l.sizes, block)
}

// Allocator is the value to put in a handle's options.
func (a Arena) Allocator() mem.Allocator { return mem.CallersAllocator(unsafe.Pointer(&a.custom)) }

// RefuseAfter grants the next n requests and no more.
func (a Arena) RefuseAfter(n int) { a.refuseFrom = a.requests + n }

// Allow grants every request from now on.
func (a Arena) Allow() { a.refuseFrom = math.MaxInt }

// Requests counts the requests so far, refused ones too.
func (a Arena) Requests() int { return a.requests }

// Bytes is the memory in use.
func (a Arena) Bytes() (bytes uint64) {
	for _, size := range a.sizes {
		bytes += uint64(size)
	}
	return bytes
}
