//go:build !libc

package mem

import (
	"math"
	"strings"
	"unsafe"
)

const collected = true

// largeFrom is the size at which a block is worth a few system calls.
const largeFrom = 1 << 20

// HasRoomFor reports whether the system would give that many bytes at once. A caller that needs many
// blocks asks first, since it grants far more than it has if it is asked block by block.
func HasRoomFor(size uint64) bool {
	return size < largeFrom || size <= math.MaxInt && heapCanGrow(uintptr(size))
}

func obtain(size uintptr) unsafe.Pointer {
	if !HasRoomFor(uint64(size)) {
		return nil
	}
	if hasHugePages && size >= hugeFrom && size < math.MaxInt-2*largestPage {
		return obtainUntouched(size)
	}
	return unsafe.Pointer(unsafe.SliceData(make([]uint64, (size+7)/8)))
}

// obtainUntouched leaves the zeroing to the kernel. If any of a block was used before, make writes to
// all of it, and so commits it. A Builder does not.
func obtainUntouched(size uintptr) unsafe.Pointer {
	size += -size % largestPage
	var dirty strings.Builder
	dirty.Grow(int(size + largestPage))
	dirty.WriteByte(0)
	start := unsafe.Pointer(unsafe.StringData(dirty.String()))
	start = unsafe.Add(start, -uintptr(start)%largestPage)
	zeroPages(unsafe.Slice((*byte)(start), size))
	return start
}

// zeroPages checks the result, since Linux stops at a locked page, and some emulators do nothing.
func zeroPages(pages []byte) {
	last := &pages[len(pages)-1]
	*last = 1
	discardPages(unsafe.Pointer(&pages[0]), uintptr(len(pages)))
	if *last != 0 {
		clear(pages)
	}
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
