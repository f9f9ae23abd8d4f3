package file

import (
	"math"
	"unsafe"

	"golang.org/x/sys/unix"

	"xtcprob/internal/linux"
)

// A Source is a regular file, open for reading.
type Source struct{ fd descriptor }

// Open returns the file at path and its size.
func Open(path Path) (Source, uint64, unix.Errno) {
	fd, size, errno := openRegular(path, unix.O_RDONLY)
	return Source{fd}, size, errno
}

func openRegular(path Path, access uintptr) (descriptor, uint64, unix.Errno) {
	// Without O_NONBLOCK, a FIFO would hang here before we could refuse it.
	fd, errno := open(workingDirectory, path, access|unix.O_NONBLOCK, 0)
	if errno == unix.EAGAIN { // Another process holds a lease, which only a regular file can have.
		fd, errno = open(workingDirectory, path, access, 0)
	}
	if errno != 0 {
		return 0, 0, errno
	}
	found, errno := fd.inspect()
	if errno != 0 {
		fd.close()
	}
	return fd, found.size, errno
}

// Read fills data.
func (s Source) Read(data []byte) unix.Errno { return s.fd.transfer(unix.SYS_READ, data) }

// Close releases the file.
func (s Source) Close() { s.fd.close() }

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
	start, errno := linux.MapPages(int(s.fd), uintptr(size), unix.MAP_PRIVATE|unix.MAP_NORESERVE)
	if errno != 0 {
		return nil, errno
	}
	return unsafe.Slice((*byte)(start), size), 0
}

// Unmap releases the mapping.
func (m Mapping) Unmap() {
	if len(m) > 0 {
		linux.Call(unix.SYS_MUNMAP, uintptr(unsafe.Pointer(&m[0])), uintptr(len(m)), 0, 0, 0)
	}
}
