package mem

import "unsafe"

// A program may hold millions of small handles. Such a handle keeps only its Allocator and a Pointer,
// and derives the size of each block that it owns.

// NewSmall is New for a tail that is aligned only for integers, and so needs no padding. The head
// is nil on failure.
func NewSmall[T any](allocator Allocator, tailSize int) (head *T, tail []byte) {
	if collected && allocator.caller == nil {
		head, tail, _ = newOnHeap[T](uint64(tailSize))
		return head, tail
	}
	block, ok := allocator.Alloc(uint64(headSize[T]() + tailSize))
	if !ok {
		return nil, nil
	}
	if tailSize > 0 {
		tail = block.Bytes()[headSize[T]():]
	}
	return (*T)(block.start), tail
}

// headSize is whole words, which a T need not be on a 32-bit CPU.
func headSize[T any]() int { return (SizeOf[T]() + 7) &^ 7 }

// BlockOf is the block that NewSmall made for these arguments. It serves only for Free and Size.
func BlockOf[T any](allocator Allocator, head *T, tailSize int) Block {
	return allocator.BlockAt(PointerTo(head), headSize[T]()+tailSize)
}

// BlockAt is the block of that size which the allocator gave.
func (a Allocator) BlockAt(start Pointer, size int) Block { return Block{start.to, uintptr(size), a} }

// A Pointer leads to memory whose type and length its owner knows.
type Pointer struct{ to unsafe.Pointer }

// PointerTo forgets the type of a pointer.
func PointerTo[T any](value *T) Pointer { return Pointer{unsafe.Pointer(value)} }

// As is the T that p leads to.
func As[T any](p Pointer) *T { return (*T)(p.to) }

// Slice is the n elements that p leads to. Unlike unsafe.Slice, it checks nothing.
func Slice[T any](p Pointer, n int) []T {
	header := struct {
		start    unsafe.Pointer
		len, cap int
	}{p.to, n, n}
	return *(*[]T)(unsafe.Pointer(&header))
}

// NextLine is the first cache line that starts at p or after it.
func (p Pointer) NextLine() Pointer { return Pointer{unsafe.Add(p.to, -uintptr(p.to)%CacheLine)} }
