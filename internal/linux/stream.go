package linux

import (
	"cmp"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Stream reads or writes an open file in whole pieces.
type Stream struct {
	FD uintptr
	// Errno is why the last Fill or Put failed. A file that ends early gives EIO.
	Errno unix.Errno
}

// Fill reads all of space.
func (s *Stream) Fill(space []byte) bool { return s.transfer(unix.SYS_READ, space) }

// Put writes all of data.
func (s *Stream) Put(data []byte) bool { return s.transfer(unix.SYS_WRITE, data) }

func (s *Stream) transfer(call uintptr, data []byte) bool {
	for len(data) > 0 {
		n, errno := Call(call, s.FD, uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)), 0, 0)
		if errno != 0 || n == 0 {
			s.Errno = cmp.Or(errno, unix.EIO)
			return false
		}
		data = data[n:]
	}
	return true
}
