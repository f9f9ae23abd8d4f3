package file

import (
	"math"
	"unsafe"

	"golang.org/x/sys/unix"

	"xtcprob/internal/mem"
)

// A Mapping is a private, copy-on-write image of a whole file. It starts on a page, unless it is
// empty.
type Mapping []byte

// Map maps the regular file at path. It keeps no descriptor open.
func Map(path Path) (Mapping, unix.Errno) {
	source, size, errno := Open(path)
	if errno != 0 {
		return nil, errno
	}
	mapping, errno := source.mapAll(size)
	source.Close()
	return mapping, errno
}

func (s Source) mapAll(size uint64) (Mapping, unix.Errno) {
	if size == 0 {
		return nil, 0
	}
	if size > math.MaxInt {
		return nil, unix.ENOMEM
	}
	// Pages that are only read need no swap, so none is reserved, and a file may be larger than memory.
	start, errno := mem.MapPages(int(s.fd), uintptr(size), unix.MAP_PRIVATE|unix.MAP_NORESERVE)
	if errno != 0 {
		return nil, errno
	}
	return unsafe.Slice((*byte)(start), size), 0
}

// Unmap releases the mapping.
func (m Mapping) Unmap() {
	if len(m) > 0 {
		systemCall(unix.SYS_MUNMAP, uintptr(unsafe.Pointer(&m[0])), uintptr(len(m)), 0, 0, 0)
	}
}
