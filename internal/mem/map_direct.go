//go:build cgo && !race && direct

package mem

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// mapMemory makes the raw call, because unix.MmapPtr enters the scheduler.
func mapMemory(size uintptr) unsafe.Pointer {
	const noFile = ^uintptr(0)
	address, _, errno := unix.RawSyscall6(unix.SYS_MMAP, 0, size, protection, mapping, noFile, 0)
	if errno != 0 {
		return nil
	}
	return *(*unsafe.Pointer)(unsafe.Pointer(&address))
}
