// Package file reads, maps and shares files on Linux, and creates or replaces them atomically. It makes
// its own system calls, since package os needs the Go scheduler.
package file

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"xtcprob/internal/errs"
	"xtcprob/internal/linux"
)

// A Path is a file name that ends in a NUL.
type Path []byte

// IsShared is the result of a save over a shared file. No system call on a file gives it.
const IsShared = unix.EADDRINUSE

// Code is the library's code for the result of a system call.
func Code(errno unix.Errno) errs.Code {
	switch errno {
	case 0:
		return errs.OK
	case unix.ENOENT:
		return errs.NotFound
	case unix.ENOMEM:
		return errs.NoMemory
	case IsShared:
		return errs.Exists
	}
	return errs.IO
}

// descriptor is unsigned because system calls take it so.
type descriptor uintptr

const workingDirectory = ^descriptor(-unix.AT_FDCWD - 1)

func open(directory descriptor, path Path, flags, mode uintptr) (descriptor, unix.Errno) {
	fd, errno := linux.Call(unix.SYS_OPENAT, uintptr(directory), uintptr(unsafe.Pointer(&path[0])),
		flags|unix.O_CLOEXEC|unix.O_NOCTTY|unix.O_LARGEFILE, mode, 0)
	return descriptor(fd), errno
}

func (fd descriptor) close() unix.Errno {
	_, errno := linux.Call(unix.SYS_CLOSE, uintptr(fd), 0, 0, 0, 0)
	if errno == unix.EINTR {
		return 0 // Linux has closed it all the same.
	}
	return errno
}

func (fd descriptor) sync() unix.Errno {
	_, errno := linux.Call(unix.SYS_FSYNC, uintptr(fd), 0, 0, 0, 0)
	return errno
}

func (fd descriptor) syncDirectory() unix.Errno {
	if errno := fd.sync(); errno != unix.EINVAL { // Some file systems have no such thing.
		return errno
	}
	return 0
}

func (fd descriptor) reserve(size uint64) unix.Errno {
	for {
		if errno := linux.Reserve(int(fd), size); errno != unix.EINTR {
			return errno
		}
	}
}

func (fd descriptor) lock() unix.Errno {
	_, errno := linux.Call(unix.SYS_FLOCK, uintptr(fd), unix.LOCK_EX, 0, 0, 0)
	return errno
}

// unlockAndClose does not leave the lock to close, since another thread may have forked meanwhile.
func (fd descriptor) unlockAndClose() {
	linux.Call(unix.SYS_FLOCK, uintptr(fd), unix.LOCK_UN, 0, 0, 0)
	fd.close()
}

type attributes struct {
	inode, size  uint64
	mode         uintptr
	owner, group uint32
}

// inspect describes a regular file. Any other kind of file is an error.
func (fd descriptor) inspect() (attributes, unix.Errno) {
	var status unix.Stat_t
	errno := linux.Stat(int(fd), &status)
	switch {
	case errno != 0:
	case status.Mode&unix.S_IFMT == unix.S_IFDIR:
		errno = unix.EISDIR
	case status.Mode&unix.S_IFMT != unix.S_IFREG:
		errno = unix.EINVAL
	}
	return attributes{status.Ino, uint64(status.Size), uintptr(status.Mode & 0o777), status.Uid, status.Gid}, errno
}

// inspectAt is inspect for a path from this directory. It needs no permission on the file.
func (fd descriptor) inspectAt(path Path) (attributes, unix.Errno) {
	named, errno := open(fd, path, unix.O_PATH, 0)
	if errno != 0 {
		return attributes{}, errno
	}
	found, errno := named.inspect()
	named.close()
	return found, errno
}

func (fd descriptor) isInProc() bool {
	var system unix.Statfs_t
	_, errno := linux.Call(unix.SYS_FSTATFS, uintptr(fd), uintptr(unsafe.Pointer(&system)), 0, 0, 0)
	return errno == 0 && system.Type == unix.PROC_SUPER_MAGIC
}

func (fd descriptor) readLink(name Path, into []byte) (int, unix.Errno) {
	n, errno := linux.Call(unix.SYS_READLINKAT, uintptr(fd), uintptr(unsafe.Pointer(&name[0])),
		uintptr(unsafe.Pointer(&into[0])), uintptr(len(into)), 0)
	return int(n), errno
}

func (fd descriptor) rename(from, to Path, flags uintptr) unix.Errno {
	_, errno := linux.Call(unix.SYS_RENAMEAT2, uintptr(fd), uintptr(unsafe.Pointer(&from[0])),
		uintptr(fd), uintptr(unsafe.Pointer(&to[0])), flags)
	return errno
}

func (fd descriptor) link(from, to Path) unix.Errno {
	_, errno := linux.Call(unix.SYS_LINKAT, uintptr(fd), uintptr(unsafe.Pointer(&from[0])),
		uintptr(fd), uintptr(unsafe.Pointer(&to[0])), 0)
	return errno
}

func (fd descriptor) unlink(name Path) unix.Errno {
	_, errno := linux.Call(unix.SYS_UNLINKAT, uintptr(fd), uintptr(unsafe.Pointer(&name[0])), 0, 0, 0)
	return errno
}

func threadID() uint32 {
	id, _ := linux.Call(unix.SYS_GETTID, 0, 0, 0, 0, 0)
	return uint32(id)
}
