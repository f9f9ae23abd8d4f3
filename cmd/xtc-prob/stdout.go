package main

import (
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// stdout reports a closed pipe as an error, where os.Stdout would end the command before it unlocks.
var stdout standardOutput

type standardOutput struct{}

func (standardOutput) Write(data []byte) (written int, err error) {
	for written < len(data) {
		switch n, err := unix.Write(unix.Stdout, data[written:]); err {
		case nil:
			written += n
		case unix.EAGAIN, unix.EINTR:
			unix.Poll([]unix.PollFd{{Fd: int32(unix.Stdout), Events: unix.POLLOUT}}, -1)
		default:
			return written, fmt.Errorf("standard output: %w", err)
		}
	}
	return written, nil
}

func printf(format string, arguments ...any) error {
	eraseProgress()
	_, err := fmt.Fprintf(stdout, format, arguments...)
	return err
}

var stdoutMode = sync.OnceValue(func() fs.FileMode {
	if status := statusOf(os.Stdout); status != nil {
		return status.Mode()
	}
	return fs.ModeIrregular
})

func (standardOutput) isFile() bool { return stdoutMode().IsRegular() }

// hasReader reports whether a program must take what is written, or else it is lost.
func (standardOutput) hasReader() bool { return stdoutMode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 }

// awaitDisk makes what was written to a regular file outlast a power cut.
func (s standardOutput) awaitDisk() error {
	if !s.isFile() {
		return nil
	}
	if err := unix.Fsync(unix.Stdout); err != nil && err != unix.EINVAL {
		return fmt.Errorf("standard output: %w", err)
	}
	return nil
}

// awaitEmpty waits until the reader has taken what was written. It fails if the reader leaves first.
func (standardOutput) awaitEmpty() error {
	const longestPause = 32 * time.Millisecond
	request := uint(unix.TIOCINQ)
	if stdoutMode()&fs.ModeSocket != 0 {
		request = unix.TIOCOUTQ
	}
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		if unread, err := unix.IoctlGetInt(unix.Stdout, request); err != nil || unread == 0 {
			return nil // Some sockets cannot tell.
		}
		if err := watchReader(pause); err != nil {
			return err
		}
	}
}

// awaitLeaving fails if the reader leaves in the next moment. A reader such as head takes a whole
// buffer, and only then finds that it has enough.
func (standardOutput) awaitLeaving() error { return watchReader(150 * time.Millisecond) }

// watchReader fails as soon as the reader has closed its end.
func watchReader(duration time.Duration) error {
	events := []unix.PollFd{{Fd: int32(unix.Stdout)}}
	for end := time.Now().Add(duration); duration > 0; duration = time.Until(end) {
		timeout := unix.NsecToTimespec(duration.Nanoseconds())
		if ready, _ := unix.Ppoll(events, &timeout, nil); ready > 0 {
			return fmt.Errorf("standard output: %w", unix.EPIPE)
		}
	}
	return nil
}
