package file

import (
	"math"
	"unsafe"

	"golang.org/x/sys/unix"

	"xtcprob/internal/linux"
	"xtcprob/internal/mem"
)

// Open returns the regular file at path, for reading, and its size. On success, Close must follow.
func Open(path Path) (linux.Stream, uint64, unix.Errno) {
	fd, size, errno := openRegular(workingDirectory, path, unix.O_RDONLY)
	return linux.Stream{FD: uintptr(fd)}, size, errno
}

// Close releases a file from Open.
func Close(opened linux.Stream) { descriptor(opened.FD).close() }

func openRegular(directory descriptor, path Path, access uintptr) (descriptor, uint64, unix.Errno) {
	// Without O_NONBLOCK, a FIFO would hang here before we could refuse it.
	fd, errno := open(directory, path, access|unix.O_NONBLOCK, 0)
	if errno == unix.EAGAIN { // Another process holds a lease, which only a regular file can have.
		fd, errno = open(directory, path, access, 0)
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

// Map maps the regular file at path as a private copy. It keeps no descriptor open.
func Map(path Path) (mem.Mapping, unix.Errno) {
	return mapFile(path, unix.O_RDONLY, privately)
}

// MapOpened is Map for a file that is open already.
func MapOpened(fd uintptr) (mem.Mapping, unix.Errno) {
	found, errno := descriptor(fd).inspect()
	if errno != 0 {
		return nil, errno
	}
	return descriptor(fd).mapAll(found.size, privately)
}

// Pages that are only read need no swap, so none is reserved, and a file may be larger than memory.
const privately = unix.MAP_PRIVATE | unix.MAP_NORESERVE

func mapFile(path Path, access uintptr, flags int) (mem.Mapping, unix.Errno) {
	fd, size, errno := openRegular(workingDirectory, path, access)
	if errno != 0 {
		return nil, errno
	}
	mapping, errno := fd.mapAll(size, flags)
	fd.close()
	return mapping, errno
}

func (fd descriptor) mapAll(size uint64, flags int) (mem.Mapping, unix.Errno) {
	if size == 0 {
		return nil, 0
	}
	if size > math.MaxInt {
		return nil, unix.ENOMEM
	}
	start, errno := linux.MapPages(int(fd), uintptr(size), flags)
	if errno != 0 {
		return nil, errno
	}
	return unsafe.Slice((*byte)(start), size), 0
}
