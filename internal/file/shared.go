package file

import (
	"slices"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/unix"

	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/linux"
	"xtcprob/internal/mem"
)

// MapShared maps the file at path so that writes reach it. If there is none and the header is not
// zero, it makes one with an empty state. The file may always turn out to hold something else.
func MapShared(path Path, header *format.Header, allocator mem.Allocator) (mem.Mapping, errs.Code, unix.Errno) {
	if !mem.LittleEndian() {
		return nil, errs.Unsupported, 0
	}
	mapping, errno := mapFile(path, unix.O_RDWR, unix.MAP_SHARED)
	if errno == unix.ENOENT && header.Kind != 0 {
		errno = createShared(path, header, allocator)
		if errno == 0 {
			mapping, errno = mapFile(path, unix.O_RDWR, unix.MAP_SHARED)
		}
	}
	return mapping, Code(errno), errno
}

func createShared(path Path, header *format.Header, allocator mem.Allocator) unix.Errno {
	draft, start, block := mem.New[Draft](allocator, format.HeaderSize)
	if draft == nil {
		return unix.ENOMEM
	}
	header.EncodePlaced(start)
	errno := draft.createIfMissing(path, start, format.HeaderSize+header.PayloadSize)
	block.Free()
	return errno
}

// createIfMissing sees to it that there is a file at path. A new one begins with start, and has disk
// space for size bytes. It gets its name only when it is whole, and never takes another's place.
func (d *Draft) createIfMissing(path Path, start []byte, size uint64) unix.Errno {
	_, errno := d.enterDirectoryOfTarget(path)
	if errno == 0 {
		errno = d.takeTurn()
	}
	if errno == 0 {
		_, errno = workingDirectory.inspectAt(path)
		if errno == unix.ENOENT {
			errno = d.fillAndLink(start, size)
		}
		d.directory.unlink(d.name[:])
		d.fd.unlockAndClose()
	}
	if errno == 0 {
		errno = d.directory.syncDirectory()
	}
	d.leaveDirectory()
	return errno
}

// takeTurn creates and locks the one draft that this user may have for the target. So racing creators
// need the disk space only once, and each removes what a killed one left.
//
// Only the holder of a draft's lock may remove its name.
func (d *Draft) takeTurn() unix.Errno {
	user, _ := linux.Call(unix.SYS_GETEUID, 0, 0, 0, 0, 0)
	name := d.target[:slices.Index(d.target[:], 0)]
	d.setName(xxh3.HashSeed(name, uint64(user)))
	for {
		var errno unix.Errno
		d.fd, errno = open(d.directory, d.name[:], unix.O_RDWR|unix.O_CREAT|unix.O_EXCL, 0o666)
		created := errno == 0
		if errno == unix.EEXIST {
			d.fd, errno = open(d.directory, d.name[:], unix.O_RDWR|unix.O_NOFOLLOW, 0)
			if errno == unix.ENOENT {
				continue
			}
		}
		if errno != 0 {
			return errno
		}
		errno = d.fd.lock()
		if errno == 0 {
			errno = d.checkName()
		}
		if errno == 0 && created {
			return 0
		}
		if errno == 0 {
			errno = d.directory.unlink(d.name[:])
		}
		d.fd.unlockAndClose()
		if errno != 0 && errno != unix.ENOENT {
			return errno
		}
	}
}

// checkName gives ENOENT if the open draft no longer has its name.
func (d *Draft) checkName() unix.Errno {
	held, errno := d.fd.inspect()
	if errno != 0 {
		return errno
	}
	named, errno := d.directory.inspectAt(d.name[:])
	if errno == 0 && named.inode != held.inode {
		return unix.ENOENT
	}
	return errno
}

func (d *Draft) fillAndLink(start []byte, size uint64) unix.Errno {
	// A trial, so that no file is left that the caller could not map.
	trial, errno := d.fd.mapAll(size, unix.MAP_SHARED)
	trial.Unmap()
	if errno == 0 {
		errno = d.fd.reserve(size) // Without this, an add on a full disk would raise SIGBUS.
	}
	if errno == 0 {
		errno = d.Write(start)
	}
	if errno == 0 {
		errno = d.fd.sync()
	}
	if errno == 0 {
		errno = d.directory.link(d.name[:], d.target[:])
	}
	if errno == unix.EEXIST {
		return 0 // Another user was first.
	}
	return errno
}
