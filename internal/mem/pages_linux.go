package mem

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"xtcprob/internal/linux"
)

// adviseHugePages is only advice: a system without huge pages refuses it, and the memory still serves.
func adviseHugePages(address, size uintptr) {
	linux.Call(unix.SYS_MADVISE, address, size, unix.MADV_HUGEPAGE, 0, 0)
}

// discardPages frees the whole pages in the range, which then read as zeros.
func discardPages(start unsafe.Pointer, size uintptr) {
	const largestPage = 64 << 10
	before := -uintptr(start) % largestPage
	linux.Call(unix.SYS_MADVISE, uintptr(start)+before, (size-before)&^(largestPage-1), unix.MADV_DONTNEED, 0, 0)
}

func unmap(start unsafe.Pointer, size uintptr) {
	linux.Call(unix.SYS_MUNMAP, uintptr(start), size, 0, 0, 0)
}
