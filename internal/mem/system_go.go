//go:build !libc

package mem

import "unsafe"

const collected = true

// largeFrom is the size at which a block is worth a few system calls.
const largeFrom = 1 << 20

func obtain(size uintptr) unsafe.Pointer {
	if size >= largeFrom && !heapCanGrow(size) {
		return nil
	}
	return unsafe.Pointer(unsafe.SliceData(make([]uint64, (size+7)/8)))
}

// release gives a large block's pages back now, since the collector may wait until the heap has
// doubled. The block stays valid for as long as anything points to it.
func release(start unsafe.Pointer, size uintptr) {
	if size >= largeFrom {
		discardPages(start, size)
	}
}

// A Custom is what xtc_prob_allocator_t is to the C library. It must keep its blocks from the
// collector until they are released.
type Custom struct {
	Allocate func(size uintptr) unsafe.Pointer
	Release  func(block unsafe.Pointer, size uintptr)
}

func callersAllocate(custom unsafe.Pointer, size uintptr) unsafe.Pointer {
	return (*Custom)(custom).Allocate(size)
}

func callersRelease(custom, block unsafe.Pointer, size uintptr) {
	(*Custom)(custom).Release(block, size)
}
