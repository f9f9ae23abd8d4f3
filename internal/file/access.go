package file

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/unix"

	"xtcprob/internal/linux"
)

// Who may replace a file, and who may use the one that replaces it.

// isProtected tries to open the file for writing, since access(2) would answer for the real user
// and not the effective one.
func isProtected(path Path) bool {
	fd, errno := open(workingDirectory, path, unix.O_WRONLY|unix.O_NONBLOCK, 0)
	if errno == 0 {
		fd.close()
	}
	return errno == unix.EACCES
}

// inheritAccess gives a new, private file the owner, group, mode and ACL of the old one at path, as
// far as the caller may. At no step does anybody else gain access.
func (fd descriptor) inheritAccess(path Path, old attributes, scratch []byte) unix.Errno {
	list, errno := readACL(path, scratch)
	if errno != 0 {
		return errno
	}
	// Under another group, users move between "group" and "others", so both get only what both had.
	sameGroup := fd.inheritOwners(old)
	if len(list) > 0 {
		if !sameGroup {
			list.levelGroupAndOthers()
		}
		return fd.setACL(list) // This sets the mode too.
	}
	if !sameGroup {
		both := old.mode >> 3 & old.mode & 7
		old.mode = old.mode&0o700 | both<<3 | both
	}
	if errno = fd.removeACL(); errno == 0 {
		linux.Call(unix.SYS_FCHMOD, uintptr(fd), old.mode, 0, 0, 0) // Some file systems have no modes.
	}
	return errno
}

// inheritOwners reports whether the file now has the old group.
func (fd descriptor) inheritOwners(old attributes) bool {
	const unchanged = ^uint32(0)
	// Only where needed, since sandboxes often forbid chown.
	now, errno := fd.inspect()
	if errno == 0 && now.group == old.group {
		if now.owner != old.owner {
			fd.chown(old.owner, unchanged)
		}
		return true
	}
	return fd.chown(old.owner, old.group) || fd.chown(unchanged, old.group)
}

func (fd descriptor) chown(owner, group uint32) bool {
	var empty byte
	_, errno := linux.Call(unix.SYS_FCHOWNAT, uintptr(fd), uintptr(unsafe.Pointer(&empty)),
		uintptr(owner), uintptr(group), unix.AT_EMPTY_PATH)
	return errno == 0
}

// An acl is a POSIX access control list as <linux/posix_acl_xattr.h> lays it out: a version, and
// then entries of a 16-bit tag, 16 bits of permissions and an ID.
type acl []byte

const (
	aclName                     = "system.posix_acl_access\x00"
	aclHeaderSize, aclEntrySize = 4, 8

	tagOwningGroup, tagNamedGroup, tagMask, tagOthers = 0x04, 0x08, 0x10, 0x20
)

// readACL returns an empty list if the mode says it all.
func readACL(path Path, scratch []byte) (acl, unix.Errno) {
	n, errno := linux.Call(unix.SYS_GETXATTR, uintptr(unsafe.Pointer(&path[0])), uintptr(unsafe.Pointer(unsafe.StringData(aclName))),
		uintptr(unsafe.Pointer(&scratch[0])), uintptr(len(scratch)), 0)
	if errno != 0 {
		return nil, unlessNoACL(errno)
	}
	return scratch[:n], 0
}

func (fd descriptor) setACL(list acl) unix.Errno {
	_, errno := linux.Call(unix.SYS_FSETXATTR, uintptr(fd), uintptr(unsafe.Pointer(unsafe.StringData(aclName))),
		uintptr(unsafe.Pointer(&list[0])), uintptr(len(list)), 0)
	return errno
}

// removeACL drops the list that a new file takes from its directory.
func (fd descriptor) removeACL() unix.Errno {
	_, errno := linux.Call(unix.SYS_FREMOVEXATTR, uintptr(fd), uintptr(unsafe.Pointer(unsafe.StringData(aclName))), 0, 0, 0)
	return unlessNoACL(errno)
}

func unlessNoACL(errno unix.Errno) unix.Errno {
	if errno == unix.ENODATA || errno == unix.EOPNOTSUPP {
		return 0
	}
	return errno
}

// levelGroupAndOthers leaves the owning group and others what every group and others had. The named
// groups count because a member of one, who was denied by it, may be in the new owning group.
func (list acl) levelGroupAndOthers() {
	common := uint16(7)
	for entry := list[aclHeaderSize:]; len(entry) >= aclEntrySize; entry = entry[aclEntrySize:] {
		if binary.LittleEndian.Uint16(entry)&(tagOwningGroup|tagNamedGroup|tagMask|tagOthers) != 0 {
			common &= binary.LittleEndian.Uint16(entry[2:])
		}
	}
	for entry := list[aclHeaderSize:]; len(entry) >= aclEntrySize; entry = entry[aclEntrySize:] {
		if binary.LittleEndian.Uint16(entry)&(tagOwningGroup|tagOthers) != 0 {
			binary.LittleEndian.PutUint16(entry[2:], common)
		}
	}
}
