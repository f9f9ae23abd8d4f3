//go:build !direct

// Package linux makes system calls, with or without the Go runtime. A call whose form differs
// between CPUs has a function of its own.
package linux

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Call repeats a call that a signal interrupts, except close, which has closed the file all the same.
// It tells the scheduler, so that other threads can enter Go while this one waits for a disk.
// The directive keeps alive and in place whatever the arguments point to.
//
//go:uintptrescapes
func Call(number, a, b, c, d, e uintptr) (uintptr, unix.Errno) {
	for {
		if result, _, errno := unix.Syscall6(number, a, b, c, d, e, 0); errno != unix.EINTR || number == unix.SYS_CLOSE {
			return result, errno
		}
	}
}

// MapPages is mmap for reading and writing, from the start of the file.
func MapPages(fd int, size uintptr, flags int) (unsafe.Pointer, unix.Errno) {
	start, err := unix.MmapPtr(fd, 0, nil, size, unix.PROT_READ|unix.PROT_WRITE, flags)
	return start, errnoOf(err)
}

// Stat is fstat. The newer statx has one form everywhere, but old sandboxes refuse it.
func Stat(fd int, status *unix.Stat_t) unix.Errno { return errnoOf(unix.Fstat(fd, status)) }

// Reserve is fallocate for the first size bytes of the file.
func Reserve(fd int, size uint64) unix.Errno { return errnoOf(unix.Fallocate(fd, 0, 0, int64(size))) }

func errnoOf(err error) unix.Errno {
	errno, _ := err.(unix.Errno)
	return errno
}
