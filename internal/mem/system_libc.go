//go:build libc

package mem

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"xtcprob/internal/libc"
	"xtcprob/internal/linux"
)

const collected = false

// HasRoomFor leaves the answer to each allocation. The C library reads only what is all there.
func HasRoomFor(uint64) bool { return true }

func obtain(size uintptr) unsafe.Pointer {
	if !suitsHugePages(size) {
		return libc.Calloc(size)
	}
	const noFile = -1
	var slack uintptr
	if size%HugePage == 0 {
		slack = HugePage // Before Linux 6.7, mmap does not align a block for huge pages.
	}
	start, errno := linux.MapPages(noFile, size+slack, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if errno != 0 {
		return nil
	}
	if slack > 0 {
		before := -uintptr(start) % HugePage
		if before > 0 {
			unmap(start, before)
		}
		start = unsafe.Add(start, before)
		unmap(unsafe.Add(start, size), slack-before)
	}
	return start
}

func release(start unsafe.Pointer, size uintptr) {
	if !suitsHugePages(size) {
		libc.Free(start)
		return
	}
	unmap(start, size)
}

func callersAllocate(allocator unsafe.Pointer, size uintptr) unsafe.Pointer {
	return libc.Allocate(allocator, size)
}

func callersRelease(allocator, block unsafe.Pointer, size uintptr) {
	libc.Release(allocator, block, size)
}
