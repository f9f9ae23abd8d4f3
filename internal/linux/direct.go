//go:build direct

package linux

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// These are the twins of runtime.go for amd64 and arm64. They have no scheduler to tell, and no
// collector to keep their pointers from.

func Call(number, a, b, c, d, e uintptr) (uintptr, unix.Errno) {
	for {
		if result, _, errno := unix.RawSyscall6(number, a, b, c, d, e, 0); errno != unix.EINTR || number == unix.SYS_CLOSE {
			return result, errno
		}
	}
}

func MapPages(fd int, size uintptr, flags int) (unsafe.Pointer, unix.Errno) {
	address, errno := Call(unix.SYS_MMAP, 0, size, unix.PROT_READ|unix.PROT_WRITE, uintptr(flags), uintptr(fd))
	return *(*unsafe.Pointer)(unsafe.Pointer(&address)), errno
}

func Stat(fd int, status *unix.Stat_t) unix.Errno {
	_, errno := Call(unix.SYS_FSTAT, uintptr(fd), uintptr(unsafe.Pointer(status)), 0, 0, 0)
	return errno
}

func Reserve(fd int, size uint64) unix.Errno {
	_, errno := Call(unix.SYS_FALLOCATE, uintptr(fd), 0, 0, uintptr(size), 0)
	return errno
}
