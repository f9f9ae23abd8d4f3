//go:build cgo && !race && !direct

package mem

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// mapMemory leaves the call to package unix, because its form differs between CPUs.
func mapMemory(size uintptr) unsafe.Pointer {
	start, err := unix.MmapPtr(-1, 0, nil, size, protection, mapping)
	if err != nil {
		return nil
	}
	return start
}
