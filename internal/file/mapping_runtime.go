//go:build !direct

package file

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// mmap leaves the call to package unix, because its form differs between CPUs.
func (fd descriptor) mmap(size uintptr) (unsafe.Pointer, unix.Errno) {
	start, err := unix.MmapPtr(int(fd), 0, nil, size, protection, privately)
	errno, _ := err.(unix.Errno)
	return start, errno
}
