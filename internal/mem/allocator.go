package mem

import (
	"math"
	"unsafe"
)

// An Allocator is where memory comes from. The zero Allocator is Go's heap or, in the C library,
// libc and mmap.
type Allocator struct{ caller unsafe.Pointer }

// CallersAllocator wraps a pointer to an xtc_prob_allocator_t, or outside the C library to a
// Custom. Nil gives the zero Allocator.
func CallersAllocator(allocator unsafe.Pointer) Allocator { return Allocator{allocator} }

// A Block is one allocation, which remembers who releases it. The zero Block is empty.
type Block struct {
	start     unsafe.Pointer
	size      uintptr
	allocator Allocator
}

// Alloc returns size zeroed bytes, aligned for any integer. It reports false if there is no such
// memory.
func (a Allocator) Alloc(size uint64) (Block, bool) {
	if size > math.MaxInt {
		return Block{}, false
	}
	block := Block{size: uintptr(size), allocator: a}
	if a.caller == nil {
		block.start = obtain(block.size)
	} else {
		block.start = callersAllocate(a.caller, block.size)
	}
	switch {
	case block.start == nil:
		return Block{}, false
	case a.caller != nil:
		clear(block.Bytes())
	case size >= HugePage:
		block.UseHugePages()
	}
	return block, true
}

// AllocLines returns a block whose Lines have at least size bytes.
func (a Allocator) AllocLines(size uint64) (Block, bool) {
	if a.caller == nil && size%HugePage == 0 {
		return a.Alloc(size) // The system gives whole pages.
	}
	return a.Alloc(size + CacheLine - 1)
}

// Lines is the block from its first cache line on.
func (b Block) Lines() []byte { return b.Bytes()[-uintptr(b.start)%CacheLine:] }

// fromMmap stands in for the allocator of a block that MappedBlock made.
var fromMmap byte

// A Mapping is a whole file in memory. It starts on a page, unless it is empty.
type Mapping []byte

// Unmap releases the mapping.
func (m Mapping) Unmap() { MappedBlock(m).Free() }

// MappedBlock takes over pages from mmap, which Free unmaps. The block has no Allocator.
func MappedBlock(pages []byte) Block {
	return Block{unsafe.Pointer(unsafe.SliceData(pages)), uintptr(len(pages)), Allocator{unsafe.Pointer(&fromMmap)}}
}

// Free releases the block, which may hold b itself.
func (b Block) Free() {
	switch {
	case b.start == nil:
	case b.allocator.caller == nil:
		release(b.start, b.size)
	case b.allocator.caller == unsafe.Pointer(&fromMmap):
		unmap(b.start, b.size)
	default:
		callersRelease(b.allocator.caller, b.start, b.size)
	}
}

// Allocator is where the block came from.
func (b Block) Allocator() Allocator { return b.allocator }

// Size is the length of the block in bytes.
func (b Block) Size() uint64 { return uint64(b.size) }

// Bytes is the whole block.
func (b Block) Bytes() []byte { return unsafe.Slice((*byte)(b.start), b.size) }
