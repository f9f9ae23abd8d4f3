// Package mem gives the sketches memory outside the Go heap, and typed views of it.
package mem

import (
	"math"
	"unsafe"
)

// CacheLine is the alignment of the tail that New returns.
const CacheLine = 64

// A Block is one zeroed allocation. The zero Block is empty.
type Block struct {
	start unsafe.Pointer
	size  uintptr
}

// Alloc returns size bytes aligned for any integer. It reports false if there is no such memory.
func Alloc(size uint64) (Block, bool) {
	if size > math.MaxInt {
		return Block{}, false
	}
	start := obtain(uintptr(size))
	if start == nil {
		return Block{}, false
	}
	return Block{start, uintptr(size)}, true
}

// Free releases the block, which may hold b itself.
func (b Block) Free() {
	if b.start != nil {
		release(b.start, b.size)
	}
}

// Size is the length of the block in bytes.
func (b Block) Size() uint64 { return uint64(b.size) }

// Bytes is the whole block.
func (b Block) Bytes() []byte { return unsafe.Slice((*byte)(b.start), b.size) }

// New allocates a T and, in the same block, tailSize bytes that start on a cache line. The T comes
// first so that leak checkers see a pointer to it as a pointer to the block. It is nil on failure.
func New[T any](tailSize uint64) (head *T, tail []byte, block Block) {
	headSize := unsafe.Sizeof(*head)
	if tailSize > math.MaxInt {
		return nil, nil, Block{}
	}
	size := uint64(headSize)
	if tailSize > 0 {
		size += CacheLine - 1 + tailSize
	}
	block, ok := Alloc(size)
	if !ok {
		return nil, nil, Block{}
	}
	if tailSize > 0 {
		padding := -(uintptr(block.start) + headSize) % CacheLine
		tail = block.Bytes()[headSize+padding:][:tailSize]
	}
	return (*T)(block.start), tail, block
}

// View reads the memory of s as elements of another type, for which it must be aligned. Neither
// type may hold pointers.
func View[To, From any](s []From) []To {
	n := len(s) * SizeOf[From]() / SizeOf[To]()
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), n)
}

// At is &s[i] with no bounds check, for hot loops whose index is in range by construction.
func At[T any](s []T, i uint64) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s)), uintptr(i)*unsafe.Sizeof(s[0])))
}

// StackAddress is an address on the caller's stack, which tells running threads apart.
func StackAddress() uint64 {
	var local byte
	return uint64(uintptr(unsafe.Pointer(&local)))
}

// SizeOf is the size of a T in bytes.
func SizeOf[T any]() int {
	var pointer *T
	return int(unsafe.Sizeof(*pointer))
}
