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
	address, errno := mmap(size)
	if errno != 0 {
		return nil
	}
	// Only advice: a kernel without huge pages refuses it, and the mapping still serves.
	unix.RawSyscall(unix.SYS_MADVISE, address, size, unix.MADV_HUGEPAGE)
	return *(*unsafe.Pointer)(unsafe.Pointer(&address))
}

func mmap(size uintptr) (uintptr, unix.Errno) {
	const noFile = ^uintptr(0)
	address, _, errno := unix.RawSyscall6(unix.SYS_MMAP, 0, size,
		unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS, noFile, 0)
	return address, errno
}

func release(start unsafe.Pointer, size uintptr) {
	if size < mapFrom {
		libc.Free(start)
		return
	}
	unix.RawSyscall(unix.SYS_MUNMAP, uintptr(start), size, 0)
}
