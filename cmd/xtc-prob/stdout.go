package main

import (
	"errors"
	"fmt"
	"os"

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

// awaitDisk makes what was written to a regular file outlast a power cut.
func (standardOutput) awaitDisk() error {
	if status, err := os.Stdout.Stat(); err != nil || !status.Mode().IsRegular() {
		return err
	}
	if err := unix.Fsync(unix.Stdout); err != nil && err != unix.EINVAL {
		return fmt.Errorf("standard output: %w", err)
	}
	return nil
}

// awaitReader waits until what was written to a pipe has been read. It fails if the reader leaves
// first, or once giveUp is closed.
func (standardOutput) awaitReader(giveUp <-chan struct{}) error {
	if status, err := os.Stdout.Stat(); err != nil || status.Mode()&os.ModeNamedPipe == 0 {
		return err
	}
	const longestPause = 100 // milliseconds
	events := []unix.PollFd{{Fd: int32(unix.Stdout)}}
	for pause := 1; ; pause = min(2*pause, longestPause) {
		if unread, err := unix.IoctlGetInt(unix.Stdout, unix.TIOCINQ); err != nil || unread == 0 {
			return err
		}
		if events[0].Revents&unix.POLLERR != 0 {
			return fmt.Errorf("standard output: %w", unix.EPIPE)
		}
		select {
		case <-giveUp:
			return errors.New("standard output: its reader has yet to take the last lines")
		default:
			unix.Poll(events, pause)
		}
	}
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
