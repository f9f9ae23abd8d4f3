package records

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unsafe"
)

const (
	longestLine = 1 << 30
	// longestEntry is for a log or JSON, where a longer line means that the format is another.
	longestEntry = 16 << 20
	// readSize leaves the text and its keys in the second-level cache.
	readSize      = 128 << 10
	byteOrderMark = "\xef\xbb\xbf"
)

// A lineError is a fault of the text at a line, which is counted from 1.
type lineError struct {
	line  int64
	cause error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.cause) }
func (e *lineError) Unwrap() error { return e.cause }

// atLine gives a line to an error that has none.
func atLine(line int64, err error) error {
	if errors.As(err, new(*lineError)) {
		return err
	}
	return &lineError{line, err}
}

// both joins two errors in one line. Either may be nil.
func both(first, second error) error {
	if first == nil || second == nil {
		return cmp.Or(first, second)
	}
	return fmt.Errorf("%w; %w", first, second)
}

// A lineReader is the one place that defines a line.
type lineReader struct {
	text    io.Reader
	ending  byte
	longest int

	count      int64  // of the lines given
	unfinished []byte // the start of the next line
	err        error  // comes after the lines that were read with it
	ends       [scanSize + scanSlack]uint32
}

// next resets the batch and fills its lines. It waits for one line, and no more.
func (l *lineReader) next(b *Batch) error {
	b.reset()
	held := len(l.unfinished)
	for start := 0; l.err == nil; {
		if b.reserve(held+readSize+padding) != nil {
			l.err = fmt.Errorf("out of memory after %d bytes of the line", held)
			break
		}
		copy(b.text, l.unfinished)
		l.unfinished = l.unfinished[:0]
		var fresh int
		fresh, l.err = l.text.Read(b.text[held:][:readSize])
		b.Bytes += fresh
		end := held + fresh
		start = l.cut(b, start, held, end)
		// The last line may lack its ending. Marks alone are an empty file, not a line.
		if last := view(b.text[start:end]); l.err == io.EOF && last != "" && (l.ending == 0 || skipMarks(last) != "") {
			b.text[end] = l.ending
			start = l.cut(b, start, end, end+1) - 1
		}
		if len(b.lines) == 0 && end > l.longest || len(b.lines) > 0 && len(b.lines[0]) > l.longest {
			l.err = fmt.Errorf("the line is longer than the limit of %s", sizeName(l.longest))
		} else if len(b.lines) > 0 {
			l.unfinished = append(l.unfinished, b.text[start:end]...)
			l.count += int64(len(b.lines))
			return nil
		}
		held = end
	}
	b.lines = b.lines[:0]
	if l.err == io.EOF {
		return io.EOF
	}
	return &lineError{l.count + 1, l.err}
}

// cut appends the lines that end in b.text[from:to]. The first begins at start, and it returns where
// the next one does.
func (l *lineReader) cut(b *Batch, start, from, to int) int {
	for ; from < to; from += scanSize {
		ends := l.ends[:findAll(b.text[from:min(from+scanSize, to)], l.ending, &l.ends)]
		had := len(b.lines)
		b.lines = slices.Grow(b.lines, len(ends))[:had+len(ends)]
		start = makeLines(b.lines[had:], b.text, start, from, ends, l.ending == '\n')
	}
	return start
}

// makeLines is the hot loop of every command, so it checks no bounds. The ends are counted from base.
func makeLines(lines []string, text []byte, start, base int, ends []uint32, trims bool) int {
	data := unsafe.Pointer(unsafe.SliceData(text))
	for i, offset := range ends[:len(lines)] {
		end := base + int(offset)
		line := struct {
			data   unsafe.Pointer
			length int
		}{unsafe.Add(data, start), end - start}
		lines[i] = *(*string)(unsafe.Pointer(&line)) // unsafe.String would check the length.
		// An empty line tests an LF in place of these, which saves a branch that is hard to predict.
		first, last := *(*byte)(line.data), *(*byte)(unsafe.Add(data, max(end, 1)-1))
		if (first == byteOrderMark[0] || last == '\r') && trims {
			lines[i] = trim(lines[i])
		}
		start = end + 1
	}
	return start
}

func trim(line string) string {
	for line = skipMarks(line); line != "" && line[len(line)-1] == '\r'; {
		line = line[:len(line)-1]
	}
	return line
}

// skipMarks serves every line, since joined files can have a mark before any.
func skipMarks(line string) string {
	for strings.HasPrefix(line, byteOrderMark) {
		line = line[len(byteOrderMark):]
	}
	return line
}

func sizeName(bytes int) string {
	if bytes >= 1<<30 {
		return fmt.Sprint(bytes>>30, " GiB")
	}
	return fmt.Sprint(bytes>>20, " MiB")
}
