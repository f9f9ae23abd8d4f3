//go:build !direct

package mem

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// MapPages is mmap for reading and writing, from the start of the file. It leaves the call to
// package unix, because its form differs between CPUs.
func MapPages(fd int, size uintptr, flags int) (unsafe.Pointer, unix.Errno) {
	start, err := unix.MmapPtr(fd, 0, nil, size, unix.PROT_READ|unix.PROT_WRITE, flags)
	errno, _ := err.(unix.Errno)
	return start, errno
}
