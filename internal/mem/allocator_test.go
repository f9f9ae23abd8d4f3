//go:build !libc

package mem_test

import (
	"bytes"
	"testing"

	"xtcprob/internal/mem"
	"xtcprob/internal/mem/memtest"
)

func TestCallersMemoryIsZeroedAndAligned(t *testing.T) {
	arena := memtest.New(t)
	for _, size := range []uint64{1, 100, 9 << 20} {
		head, tail, block := mem.New[[3]uint64](arena.Allocator(), size)
		if *head != [3]uint64{} || !bytes.Equal(tail, make([]byte, size)) || !mem.Aligned(tail, mem.CacheLine) {
			t.Errorf("%d bytes are dirty or misaligned", size)
		}
		if block.Allocator() != arena.Allocator() || arena.Bytes() != block.Size() {
			t.Errorf("%d bytes did not come from the arena", size)
		}
		block.Free()
	}
}

func TestRefusalLeavesNothingToFree(t *testing.T) {
	arena := memtest.New(t)
	arena.RefuseAfter(0)
	if block, ok := arena.Allocator().Alloc(8); ok || block != (mem.Block{}) {
		t.Errorf("got %v", block)
	}
}
