package records

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
)

// longestHead holds the header row of any table.
const longestHead = 64 << 10

var errShrank = errors.New("the file shrank while it was read")

// An Input is the bytes of a file or pipe, after any decompression.
type Input struct {
	Name string

	source       source
	decompressor *io.PipeReader // nil unless the input is compressed
	bytes        *bufio.Reader
	head         []byte
}

// Open opens a file, or standard input for "-", and waits for its first line.
func Open(path string) (*Input, error) { return open(path, (*Input).start) }

// OpenRaw is Open with no decompression.
func OpenRaw(path string) (*Input, error) { return open(path, (*Input).readFrom) }

// NameOf is what messages call the input at path.
func NameOf(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

func open(path string, start func(*Input, io.Reader) error) (*Input, error) {
	in := &Input{Name: NameOf(path), source: source{file: os.Stdin}}
	var err error
	if path != "-" {
		in.source.file, err = os.Open(path)
	}
	if err == nil {
		err = in.source.measure()
	}
	if err == nil {
		err = start(in, &in.source)
	}
	if err != nil {
		in.Close()
		return nil, fmt.Errorf("%s: %w", in.Name, withoutPath(err))
	}
	return in, nil
}

func (in *Input) start(stream io.Reader) error {
	if err := in.readFrom(stream); err != nil {
		return err
	}
	format := compressionOf(in.head)
	if format == nil {
		return nil
	}
	in.decompressor = format.decompress(in.bytes)
	if err := in.readFrom(in.decompressor); err != nil {
		return err
	}
	if inner := compressionOf(in.head); inner != nil {
		return fmt.Errorf("the %s data holds %s data: decompress it once", format.name, inner.name)
	}
	return nil
}

// readFrom waits for no more than one line, so that a pipe streams. No signature spans two lines.
func (in *Input) readFrom(r io.Reader) error {
	in.bytes, in.head = bufio.NewReaderSize(r, longestHead), nil
	for seen := 0; len(in.head) < longestHead && !bytes.ContainsAny(in.head[seen:], "\n\r\x00") && compressionOf(in.head) == nil; {
		seen = len(in.head)
		_, err := in.bytes.Peek(seen + 1)
		in.head, _ = in.bytes.Peek(in.bytes.Buffered())
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// Head is the first line, or 64 KiB of it, and whatever arrived with it. It lasts until the input
// is read.
func (in *Input) Head() []byte { return in.head }

// Peek waits for the first bytes, as many as the input has up to size. They last as Head's do.
func (in *Input) Peek(size int) []byte {
	in.bytes = bufio.NewReaderSize(in.bytes, size)
	start, _ := in.bytes.Peek(size) // A source keeps its error for Read.
	in.head = start[:min(len(start), longestHead)]
	return start
}

// Wrap makes the bytes, of which none must have been read, pass through another reader.
func (in *Input) Wrap(wrap func(io.Reader) io.Reader) { in.bytes = bufio.NewReader(wrap(in.bytes)) }

// Read gives the bytes from the first on, with no decoding as text. Its errors lack the name.
func (in *Input) Read(p []byte) (int, error) { return in.bytes.Read(p) }

// BytesRead counts the bytes that Read has taken from the file, before any decompression.
func (in *Input) BytesRead() int64 { return in.source.done }

// Len is how many more bytes Read is known to have. With it, a filter's reader need not look ahead.
func (in *Input) Len() int {
	if in.decompressor != nil {
		return 0
	}
	return int(min(max(in.source.size-in.source.start-in.source.done, 0)+int64(in.bytes.Buffered()), math.MaxInt))
}

// IsRegular is false for a pipe or a device, on which a read may wait.
func (in *Input) IsRegular() bool { return in.source.regular }

// Plain is the file, or nil unless that is a regular one whose bytes are those of the input.
func (in *Input) Plain() *os.File {
	if !in.source.regular || in.source.start != 0 || in.decompressor != nil {
		return nil
	}
	return in.source.file
}

// Close leaves standard input open, since it may be named again.
func (in *Input) Close() {
	if in.decompressor != nil {
		in.decompressor.Close()
	}
	if in.source.file != os.Stdin {
		in.source.file.Close()
	}
}

// A source is a file that notices when it is truncated, as a log is by copytruncate.
type source struct {
	file        *os.File
	regular     bool
	start, size int64 // of a regular file, when it was opened
	done        int64
	err         error // is kept, so that a terminal needs only one end of file
}

func (s *source) measure() error {
	info, err := s.file.Stat()
	if err == nil && info.Mode().IsRegular() {
		s.regular, s.size = true, info.Size()
		s.start, err = s.file.Seek(0, io.SeekCurrent)
	}
	return err
}

func (s *source) Read(p []byte) (n int, _ error) {
	if s.err == nil {
		n, s.err = s.file.Read(p)
		s.done += int64(n)
		if s.err == io.EOF && s.shrank() {
			s.err = errShrank
		}
		s.err = withoutPath(s.err)
	}
	return n, s.err
}

// shrank compares sizes, not bytes read, where it can: files in /proc and /sys misstate their size.
func (s *source) shrank() bool {
	if s.size <= s.start {
		return false
	}
	info, err := s.file.Stat()
	return err == nil && info.Size() < max(s.size, s.start+s.done)
}

func withoutPath(err error) error {
	if pathError, ok := err.(*fs.PathError); ok {
		return pathError.Err
	}
	return err
}
