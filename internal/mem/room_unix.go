//go:build (linux || darwin || freebsd) && !libc

package mem

import "golang.org/x/sys/unix"

// heapCanGrow asks the system first, because the runtime dies if it is refused. The heap reserves
// addresses in steps of 64 MiB, and needs a little memory of its own for each. Some systems
// grant any size, and then that little would be enough to exhaust them.
func heapCanGrow(size uintptr) bool {
	return uint64(size) <= installedMemory() &&
		canMap(uint64(size)+uint64(size)/256+16<<20, unix.PROT_READ|unix.PROT_WRITE) &&
		canMap(uint64(size)+128<<20, unix.PROT_NONE)
}

func canMap(size uint64, protection int) bool {
	if size != uint64(uintptr(size)) {
		return false
	}
	start, err := unix.MmapPtr(-1, 0, nil, uintptr(size), protection, unix.MAP_PRIVATE|unix.MAP_ANON)
	return err == nil && unix.MunmapPtr(start, uintptr(size)) == nil
}
