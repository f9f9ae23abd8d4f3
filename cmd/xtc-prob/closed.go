package main

import "golang.org/x/sys/unix"

// flagsAtStart is what fcntl(F_GETFD) said of standard input and output before the Go runtime began.
// The runtime puts /dev/null in place of a closed one. A closed input would then pass for an empty one,
// and uniq --state would record lines that went nowhere.
//
// The program's entry point sets it, where the linker is told of one: see closed_amd64.s and mk/cli.mk.
var flagsAtStart [2]int32

// keepClosedStreamsUnusable opens /dev/null for the wrong direction, so that each use fails with EBADF.
func keepClosedStreamsUnusable() error {
	for stream, direction := range []int{unix.O_WRONLY, unix.O_RDONLY} {
		if flagsAtStart[stream] >= 0 {
			continue
		}
		null, err := unix.Open("/dev/null", direction, 0)
		if err != nil {
			return err
		}
		defer unix.Close(null)
		if err := unix.Dup3(null, stream, 0); err != nil {
			return err
		}
	}
	return nil
}
