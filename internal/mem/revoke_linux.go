//go:build !libc

package mem

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Revoke lets go of the file, but keeps the addresses until Unmap. Any access to them faults.
func (m Mapping) Revoke() {
	unix.MmapPtr(-1, 0, unsafe.Pointer(unsafe.SliceData(m)), uintptr(len(m)), unix.PROT_NONE,
		unix.MAP_FIXED|unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
}
