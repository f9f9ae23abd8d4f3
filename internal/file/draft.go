package file

import (
	"golang.org/x/sys/unix"

	"xtcprob/internal/format"
	"xtcprob/internal/linux"
)

const draftPattern = ".xtc_prob-0000000000000000.tmp\x00"

// A Draft is a new file that gets its target's name only when it is whole and on disk.
// It lives outside the stack, being large.
type Draft struct {
	// Force replaces even a file that the caller may not read or write.
	Force bool
	// Name, unless it is empty, is the draft's own in the target's directory.
	Name string

	directory, fd descriptor
	name          [unix.NAME_MAX + 1]byte
	target        [unix.PathMax]byte // its name in directory
	scratch       [unix.PathMax]byte // for a link, and then an ACL
}

// A route is how a path leads to its target.
type route int

const (
	byName route = iota
	byLink
	// A link in /proc, as behind /dev/stdout, stands for an open file and not for a name.
	byOpenFile
)

// Create starts a draft beside path. On success, Commit or Abandon must follow. It refuses
// a shared file, whose users would go on adding to a file with no name.
func (d *Draft) Create(path Path) unix.Errno {
	reached, errno := d.enterDirectoryOfTarget(path)
	if errno == 0 {
		errno = d.createBesideTarget(path, reached)
	}
	if errno != 0 {
		d.leaveDirectory()
	}
	return errno
}

func (d *Draft) enterDirectoryOfTarget(path Path) (route, unix.Errno) {
	d.directory = workingDirectory
	reached, errno := d.locate(path)
	if errno == 0 {
		errno = d.enter(Path(".\x00"), unix.O_RDONLY) // A directory must be readable to be synced.
	}
	return reached, errno
}

// locate follows symbolic links, so that we replace the file and leave the links.
func (d *Draft) locate(path Path) (route, unix.Errno) {
	const linkLimit = 40 // as in Linux
	reached := byName
	for range linkLimit + 1 {
		if errno := d.enterDirectoryOf(path); errno != 0 {
			return reached, errno
		}
		n, errno := d.directory.readLink(d.target[:], d.scratch[:len(d.scratch)-1])
		if errno != 0 {
			return reached, 0 // Not a link. Any other trouble shows when we inspect it.
		}
		reached = max(reached, byLink)
		if d.directory.isInProc() {
			reached = byOpenFile
		}
		d.scratch[n] = 0
		path = d.scratch[:n+1]
	}
	return reached, unix.ELOOP
}

// enterDirectoryOf needs only the permission to search, as Linux's own walk does.
func (d *Draft) enterDirectoryOf(path Path) unix.Errno {
	if len(path) == 1 {
		return unix.ENOENT
	}
	split := len(path) - 1
	for split > 0 && path[split-1] != '/' {
		split--
	}
	if max(len(path), split+2) > len(d.target) {
		return unix.ENAMETOOLONG
	}
	copy(d.target[copy(d.target[:], path[:split]):], ".\x00")
	errno := d.enter(d.target[:], unix.O_PATH)
	copy(d.target[:], path[split:])
	return errno
}

func (d *Draft) enter(path Path, access uintptr) unix.Errno {
	directory, errno := open(d.directory, path, access|unix.O_DIRECTORY, 0)
	if errno == 0 {
		d.leaveDirectory()
		d.directory = directory
	}
	return errno
}

func (d *Draft) leaveDirectory() {
	if d.directory != workingDirectory {
		d.directory.close()
	}
}

func (d *Draft) createBesideTarget(path Path, reached route) unix.Errno {
	// Linux follows the path too, since it may forbid a link, and those in /proc name no file.
	old, errno := workingDirectory.inspectAt(path)
	replacing := errno == 0
	if replacing && reached != byName {
		old, errno = d.directory.inspectAt(d.target[:])
	}
	if errno == 0 && reached == byOpenFile {
		return unix.EINVAL // Whoever has it open would go on writing to a file with no name.
	}
	if !replacing && errno == unix.ENOENT {
		return d.createUnique(0o666)
	}
	if errno != 0 {
		return errno
	}
	if !d.Force && isProtected(path) {
		return unix.EACCES
	}
	errno = d.checkUnshared()
	if errno != 0 {
		return errno
	}
	// This mode also switches off whatever the directory's default ACL grants.
	errno = d.createUnique(0o600)
	if errno != 0 {
		return errno
	}
	errno = d.fd.inheritAccess(path, old, d.scratch[:])
	if errno != 0 {
		d.discard()
	}
	return errno
}

// checkUnshared passes a missing target. One that the caller may not read could be shared, and needs Force.
func (d *Draft) checkUnshared() unix.Errno {
	var start [len(format.PlacedMagic)]byte
	fd, size, errno := openRegular(d.directory, d.target[:], unix.O_RDONLY)
	if errno == unix.ENOENT || errno == unix.EACCES && d.Force {
		return 0
	} else if errno != 0 {
		return errno
	}
	in := linux.Stream{FD: uintptr(fd)}
	in.Fill(start[:min(size, uint64(len(start)))])
	fd.close()
	if string(start[:]) == format.PlacedMagic {
		return IsShared
	}
	return in.Errno
}

func (d *Draft) createUnique(mode uintptr) unix.Errno {
	if d.Name != "" {
		copy(d.name[:unix.NAME_MAX], d.Name)
		return d.createNamed(mode)
	}
	errno := unix.EEXIST
	for serial := uint64(threadID()) << 32; errno == unix.EEXIST; serial++ {
		d.setName(serial)
		errno = d.createNamed(mode)
	}
	return errno
}

func (d *Draft) createNamed(mode uintptr) (errno unix.Errno) {
	d.fd, errno = open(d.directory, d.name[:], unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL, mode)
	return errno
}

func (d *Draft) setName(serial uint64) {
	copy(d.name[:], draftPattern)
	for i := len(draftPattern) - len(".tmp\x00") - 1; serial > 0; i, serial = i-1, serial/16 {
		d.name[i] = "0123456789abcdef"[serial%16]
	}
}

// Stream writes to the draft.
func (d *Draft) Stream() linux.Stream { return linux.Stream{FD: uintptr(d.fd)} }

// Write appends data.
func (d *Draft) Write(data []byte) unix.Errno {
	out := d.Stream()
	out.Put(data)
	return out.Errno
}

// Commit puts the draft in its target's place.
func (d *Draft) Commit() unix.Errno {
	errno := d.fd.sync()
	if closing := d.fd.close(); errno == 0 {
		errno = closing
	}
	if errno == 0 {
		errno = d.takeTargetsName()
	}
	if errno != 0 {
		d.directory.unlink(d.name[:])
	} else {
		errno = d.directory.syncDirectory()
	}
	d.directory.close()
	return errno
}

// takeTargetsName looks again at a target that is there, since workers may have created a shared file
// while the draft was written.
func (d *Draft) takeTargetsName() unix.Errno {
	if d.directory.rename(d.name[:], d.target[:], unix.RENAME_NOREPLACE) == 0 {
		return 0
	}
	if errno := d.checkUnshared(); errno != 0 {
		return errno
	}
	return d.directory.rename(d.name[:], d.target[:], 0)
}

// Abandon removes the draft and leaves the target as it was.
func (d *Draft) Abandon() {
	d.discard()
	d.directory.close()
}

func (d *Draft) discard() {
	d.fd.close()
	d.directory.unlink(d.name[:])
}
