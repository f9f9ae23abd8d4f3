package mem

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"xtcprob/internal/linux"
)

const (
	hasHugePages                    = true
	smallPages, hugePages, collapse = unix.MADV_NOHUGEPAGE, unix.MADV_HUGEPAGE, unix.MADV_COLLAPSE
)

// advise ignores errors: a system may refuse any advice, and the memory still serves. But on a busy
// machine a collapse often finds a page in use for a moment, so that gets a few more tries.
func advise(address, size, advice uintptr) {
	for range 4 {
		if _, errno := linux.Call(unix.SYS_MADVISE, address, size, advice, 0, 0); errno != unix.EAGAIN {
			return
		}
	}
}

// discardPages frees the whole pages in the range, which then read as zeros.
func discardPages(start unsafe.Pointer, size uintptr) {
	before := -uintptr(start) % largestPage
	advise(uintptr(start)+before, (size-before)&^(largestPage-1), unix.MADV_DONTNEED)
}

func unmap(start unsafe.Pointer, size uintptr) {
	linux.Call(unix.SYS_MUNMAP, uintptr(start), size, 0, 0, 0)
}
