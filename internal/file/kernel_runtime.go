//go:build !direct

package file

import "golang.org/x/sys/unix"

// systemCall tells the scheduler, so that other threads can enter Go while this one waits for a
// disk. The directive keeps alive and in place whatever the arguments point to.
//
//go:uintptrescapes
func systemCall(number, a, b, c, d, e uintptr) (uintptr, unix.Errno) {
	result, _, errno := unix.Syscall6(number, a, b, c, d, e, 0)
	return result, errno
}
