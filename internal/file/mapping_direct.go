//go:build direct

package file

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// mmap makes the raw call, because unix.MmapPtr enters the scheduler.
func (fd descriptor) mmap(size uintptr) (unsafe.Pointer, unix.Errno) {
	address, _, errno := unix.RawSyscall6(unix.SYS_MMAP, 0, size, protection, privately, uintptr(fd), 0)
	return *(*unsafe.Pointer)(unsafe.Pointer(&address)), errno
}
