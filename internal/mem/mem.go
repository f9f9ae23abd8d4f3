// Package mem gives filters and sketches their memory, and typed views of it. The memory is Go's,
// except under the build tag libc, with which the C library is built.
package mem

import (
	"encoding/binary"
	"math"
	"runtime"
	"sync/atomic"
	"unsafe"
)

// CacheLine is the alignment of the tail that New returns.
const CacheLine = 64

// New allocates a T, and tailSize bytes that start on a cache line. The T is nil on failure. It may
// hold pointers, but no tail or block may, since the collector does not look there.
func New[T any](allocator Allocator, tailSize uint64) (head *T, tail []byte, block Block) {
	if tailSize > math.MaxInt {
		return nil, nil, Block{}
	}
	if collected && allocator.caller == nil {
		return newOnHeap[T](tailSize)
	}
	// The T comes first so that leak checkers see a pointer to it as a pointer to the block.
	headSize := unsafe.Sizeof(*head)
	size := uint64(headSize)
	if tailSize > 0 {
		size += CacheLine - 1 + tailSize
	}
	block, ok := allocator.Alloc(size)
	if !ok {
		return nil, nil, Block{}
	}
	if tailSize > 0 {
		padding := -(uintptr(block.start) + headSize) % CacheLine
		tail = block.Bytes()[headSize+padding:][:tailSize]
	}
	return (*T)(block.start), tail, block
}

// newOnHeap keeps the T apart, with its type, and so the block is only the tail. Go's size classes
// align an object of whole cache lines.
func newOnHeap[T any](tailSize uint64) (*T, []byte, Block) {
	block, ok := Allocator{}.Alloc((tailSize + CacheLine - 1) &^ (CacheLine - 1))
	if !ok {
		return nil, nil, Block{}
	}
	return new(T), block.Bytes()[:tailSize], block
}

// View reads the memory of s as elements of another type, for which it must be aligned. Neither
// type may hold pointers.
func View[To, From any](s []From) []To {
	n := len(s) * SizeOf[From]() / SizeOf[To]()
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), n)
}

// Words is View for bytes as words, without the checks that a slice has passed already.
func Words(data []byte) []uint64 {
	n := len(data) / 8
	data = data[:n:n]
	return *(*[]uint64)(unsafe.Pointer(&data))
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

// Aligned reports whether data starts at a multiple of alignment.
func Aligned(data []byte, alignment uintptr) bool {
	return uintptr(unsafe.Pointer(unsafe.SliceData(data)))%alignment == 0
}

// LittleEndian reports whether words in memory have the byte order of the stored formats.
func LittleEndian() bool { return binary.NativeEndian.Uint16([]byte{1, 0}) == 1 }

// Address is where data starts.
func Address(data []byte) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(data)))) }

// ReadableAsWords reports whether this CPU can read data in place as little-endian words.
func ReadableAsWords(data []byte) bool {
	const anyAlignment = runtime.GOARCH == "amd64" || runtime.GOARCH == "386" || runtime.GOARCH == "arm64"
	return LittleEndian() && (anyAlignment || Aligned(data, 8))
}

// Place returns a zero T at the start of storage, in which it must fit. The storage is cleared as
// integers, since it may hold garbage that a write barrier must not read.
func Place[T any](storage []uint64) *T {
	clear(storage[:(SizeOf[T]()+7)/8])
	return (*T)(unsafe.Pointer(&storage[0]))
}

// A ReadBuffer is stack space for Stable.
type ReadBuffer [64]uint64

// Stable returns a prefix of words that is safe to read without atomics: all of them, or, if other
// threads may be writing, a copy of as many as fit in buffer.
func Stable(words []uint64, changing bool, buffer *ReadBuffer) []uint64 {
	if !changing {
		return words
	}
	copied := buffer[:min(len(words), len(buffer))]
	for i := range copied {
		copied[i] = atomic.LoadUint64(&words[i])
	}
	return copied
}
