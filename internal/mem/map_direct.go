//go:build direct

package mem

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// MapPages is mmap for reading and writing, from the start of the file. It makes the raw call,
// because unix.MmapPtr enters the scheduler.
func MapPages(fd int, size uintptr, flags int) (unsafe.Pointer, unix.Errno) {
	address, _, errno := unix.RawSyscall6(unix.SYS_MMAP, 0, size, unix.PROT_READ|unix.PROT_WRITE, uintptr(flags), uintptr(fd), 0)
	return *(*unsafe.Pointer)(unsafe.Pointer(&address)), errno
}
