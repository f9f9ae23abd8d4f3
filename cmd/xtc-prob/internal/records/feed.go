package records

import (
	"bytes"
	"fmt"
	"io"
)

// A feed gives lines to encoding/csv one at a time, so that the library never reads beyond a
// record. It keeps the record's text, to print it or to parse it again.
type feed struct {
	lines *lineReader
	batch Batch
	next  int   // in the batch's lines
	bytes int   // read since they were last reported
	err   error // ended the lines

	held  []byte // whole lines, from the start of the record on
	given int    // of the bytes held
	line  int64  // where the record starts
}

// hasLine reports whether a line can be had without waiting.
func (f *feed) hasLine() bool { return f.given < len(f.held) || f.next < len(f.batch.lines) }

func (f *feed) isDrained() bool { return len(f.held) == 0 && f.err != nil }
func (f *feed) hasFailed() bool { return f.err != nil && f.err != io.EOF }

// hold makes sure that there are bytes to give.
func (f *feed) hold() error {
	if f.given < len(f.held) {
		return nil
	}
	if f.err == nil && !f.hasLine() {
		f.next, f.err = 0, f.lines.next(&f.batch)
		f.bytes += f.batch.Bytes
	}
	if f.err == nil && len(f.held)+len(f.batch.lines[f.next]) > longestRecord {
		f.err = f.fault(fmt.Errorf("the record is longer than the limit of %s: is a quote not closed?", sizeName(longestRecord)))
	}
	if f.err == nil {
		f.held = append(append(f.held, f.batch.lines[f.next]...), '\n')
		f.next++
	}
	return f.err
}

func (f *feed) Read(p []byte) (int, error) {
	if err := f.hold(); err != nil {
		return 0, err
	}
	n := copy(p, f.held[f.given:])
	if at := bytes.IndexByte(p[:n], '\n'); at >= 0 {
		n = at + 1
	}
	f.given += n
	return n, nil
}

func (f *feed) takeEmptyLine() (bool, error) {
	if err := f.hold(); err != nil || f.held[f.given] != '\n' {
		return false, err
	}
	f.given++
	return true, nil
}

// record is the text that was given, without its last ending.
func (f *feed) record() []byte { return f.held[:max(f.given, 1)-1] }

func (f *feed) rewind() { f.given = 0 }

// advance starts the next record after the text that was given.
func (f *feed) advance() {
	f.line += int64(bytes.Count(f.held[:f.given], []byte{'\n'}))
	if f.given == len(f.held) {
		f.held = f.held[:0]
	} else {
		f.held = f.held[f.given:]
	}
	f.given = 0
}

// skipLine starts the next record at the second line of this one.
func (f *feed) skipLine() {
	f.given = bytes.IndexByte(f.held, '\n') + 1
	f.advance()
}

func (f *feed) fault(cause error) error { return &lineError{f.line, cause} }
