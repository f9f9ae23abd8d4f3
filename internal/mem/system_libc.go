//go:build cgo && !race

package mem

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"xtcprob/internal/libc"
	"xtcprob/internal/linux"
)

// mapFrom is where random access outruns a typical TLB of 2,048 small pages, so huge pages pay.
const mapFrom = 8 << 20

// mapped also holds for a smaller block of whole huge pages, which is one of several in a large table.
func mapped(size uintptr) bool { return size >= mapFrom || size > 0 && size%HugePage == 0 }

func obtain(size uintptr) unsafe.Pointer {
	if !mapped(size) {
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
	// Only advice: a system without huge pages refuses it, and the mapping still serves.
	unix.RawSyscall(unix.SYS_MADVISE, uintptr(start), size, unix.MADV_HUGEPAGE)
	return start
}

func release(start unsafe.Pointer, size uintptr) {
	if !mapped(size) {
		libc.Free(start)
		return
	}
	unmap(start, size)
}
