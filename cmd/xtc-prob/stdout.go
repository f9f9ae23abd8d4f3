package main

import (
	"errors"
	"fmt"
	"os"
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

// settle makes as sure as it can that what was written has arrived: on the disk, or at the other end
// of a pipe.
func (standardOutput) settle() error {
	status, err := os.Stdout.Stat()
	switch {
	case err != nil:
	case status.Mode().IsRegular():
		err = unix.Fsync(unix.Stdout)
	case status.Mode()&os.ModeNamedPipe != 0:
		err = awaitReader()
	}
	if err != nil && !errors.Is(err, unix.EINVAL) {
		return fmt.Errorf("standard output: %w", err)
	}
	return nil
}

// awaitReader fails if the pipe's reader leaves with bytes unread. It waits only a second, since the
// reader may be waiting for this command to end.
func awaitReader() error {
	for start := time.Now(); time.Since(start) < time.Second; {
		events := []unix.PollFd{{Fd: int32(unix.Stdout)}}
		unix.Poll(events, 1)
		if unread, err := unix.IoctlGetInt(unix.Stdout, unix.TIOCINQ); err != nil || unread == 0 {
			return err
		}
		if events[0].Revents&unix.POLLERR != 0 {
			return unix.EPIPE
		}
	}
	return nil
}

// A printer writes the chosen records of each batch at once, so that a stream is never held back.
type printer struct {
	ending  byte
	buffer  []byte
	printed uint64
}

// printBufferSize holds most batches whole.
const printBufferSize = 1 << 19

func newPrinter(o *options) (*printer, error) {
	if isTerminal(os.Stdout) {
		progress.wanted = false
	}
	p := &printer{ending: '\n', buffer: make([]byte, 0, printBufferSize)}
	if o.text.ZeroTerminated {
		p.ending = 0
	}
	return p, refuseAsStandardOutput(orStandardInput(o.files))
}

// print writes the records whose answer is the wanted one.
func (p *printer) print(records []string, answers []byte, wanted byte) error {
	buffer := p.buffer
	for i, answer := range answers[:len(records)] {
		if answer != wanted {
			continue
		}
		record := records[i]
		for len(buffer)+len(record) >= cap(buffer) {
			n := copy(buffer[len(buffer):cap(buffer)], record)
			if _, err := stdout.Write(buffer[:len(buffer)+n]); err != nil {
				return err
			}
			buffer, record = buffer[:0], record[n:]
		}
		buffer = append(append(buffer, record...), p.ending)
		p.printed++
	}
	_, err := stdout.Write(buffer)
	return err
}
