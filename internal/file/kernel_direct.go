//go:build direct

package file

import "golang.org/x/sys/unix"

// systemCall has no scheduler to tell, and no collector to keep its pointers from.
func systemCall(number, a, b, c, d, e uintptr) (uintptr, unix.Errno) {
	result, _, errno := unix.RawSyscall6(number, a, b, c, d, e, 0)
	return result, errno
}
