//go:build cgo && !race

package mem

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"xtcprob/internal/libc"
)

// mapFrom is where random access outruns a typical TLB of 2,048 small pages, so huge pages pay.
const mapFrom = 8 << 20

func obtain(size uintptr) unsafe.Pointer {
	if size < mapFrom {
		return libc.Calloc(size)
	}
	const noFile = -1
	start, errno := MapPages(noFile, size, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if errno != 0 {
		return nil
	}
	// Only advice: a kernel without huge pages refuses it, and the mapping still serves.
	unix.RawSyscall(unix.SYS_MADVISE, uintptr(start), size, unix.MADV_HUGEPAGE)
	return start
}

func release(start unsafe.Pointer, size uintptr) {
	if size < mapFrom {
		libc.Free(start)
		return
	}
	unix.RawSyscall(unix.SYS_MUNMAP, uintptr(start), size, 0)
}
