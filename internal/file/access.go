package file

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/unix"

	"xtcprob/internal/linux"
)

// Who may replace a file, and who may use the one that replaces it.

// isProtected answers for the effective user, as access(2) would not. Opening the file for writing
// would copy it out of an overlay's lower layer, and tell its watchers of a write. So that is left to
// Linux before 5.8, and to sandboxes as old.
func isProtected(path Path) bool {
	_, errno := linux.Call(unix.SYS_FACCESSAT2, uintptr(workingDirectory), uintptr(unsafe.Pointer(&path[0])),
		unix.W_OK, unix.AT_EACCESS, 0)
	if errno == unix.ENOSYS || errno == unix.EPERM {
		var fd descriptor
		fd, errno = open(workingDirectory, path, unix.O_WRONLY|unix.O_NONBLOCK, 0)
		if errno == 0 {
			fd.close()
		}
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
		return fd.setACL(list.withoutUnmapped()) // This sets the mode too.
	}
	if !sameGroup {
		both := old.mode >> 3 & old.mode & 7
		old.mode = old.mode&0o700 | both<<3 | both
	}
	errno = fd.removeACL()
	if errno == 0 {
		linux.Call(unix.SYS_FCHMOD, uintptr(fd), old.mode, 0, 0, 0) // Some file systems have no modes.
	}
	return errno
}

// inheritOwners reports whether the file now has the old group.
func (fd descriptor) inheritOwners(old attributes) bool {
	owner, group := unlessUnmapped(old.owner), unlessUnmapped(old.group)
	// Only where needed, since sandboxes often forbid chown.
	now, errno := fd.inspect()
	if errno == 0 && now.group == group || group == noID {
		if now.owner != owner {
			fd.chown(owner, noID)
		}
		return group != noID
	}
	return fd.chown(owner, group) || fd.chown(noID, group)
}

// noID makes chown leave an ID as it is. In an ACL, it is one that the caller's user namespace lacks.
const noID = ^uint32(0)

// unlessUnmapped gives noID for what stat shows in place of an ID that the caller's user namespace
// lacks. The namespace may have a user and a group of that number, who must not get the file.
func unlessUnmapped(id uint32) uint32 {
	const overflowID, firstNamespace = 65534, 0xeffffffd
	if id != overflowID {
		return id
	}
	namespace, errno := workingDirectory.inspectAt(Path("/proc/self/ns/user\x00"))
	if errno == 0 && namespace.inode != firstNamespace {
		return noID
	}
	return id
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

	tagNamedUser, tagOwningGroup, tagNamedGroup, tagMask, tagOthers = 0x02, 0x04, 0x08, 0x10, 0x20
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
	list.limit(tagOwningGroup|tagOthers, list.common(tagOwningGroup|tagNamedGroup|tagMask|tagOthers))
}

// withoutUnmapped drops the entries that the caller's user namespace cannot name. Their members then
// count as others, and a dropped user also as one of any group, so those get no more than the entry gave.
func (list acl) withoutUnmapped() acl {
	for at := aclHeaderSize; at+aclEntrySize <= len(list); {
		tag, permissions := list.entry(at)
		if tag&(tagNamedUser|tagNamedGroup) == 0 || binary.LittleEndian.Uint32(list[at+4:]) != noID {
			at += aclEntrySize
			continue
		}
		if tag == tagNamedUser {
			list.limit(tagOwningGroup|tagNamedGroup, permissions)
		}
		list.limit(tagOthers, permissions&list.common(tagMask))
		list = list[:at+copy(list[at:], list[at+aclEntrySize:])]
	}
	return list
}

func (list acl) entry(at int) (tag, permissions uint16) {
	return binary.LittleEndian.Uint16(list[at:]), binary.LittleEndian.Uint16(list[at+2:])
}

// common is what every entry with one of the tags permits.
func (list acl) common(tags uint16) uint16 {
	common := uint16(7)
	for at := aclHeaderSize; at+aclEntrySize <= len(list); at += aclEntrySize {
		if tag, permissions := list.entry(at); tag&tags != 0 {
			common &= permissions
		}
	}
	return common
}

// limit leaves every entry with one of the tags at most those permissions.
func (list acl) limit(tags, most uint16) {
	for at := aclHeaderSize; at+aclEntrySize <= len(list); at += aclEntrySize {
		if tag, permissions := list.entry(at); tag&tags != 0 {
			binary.LittleEndian.PutUint16(list[at+2:], permissions&most)
		}
	}
}
