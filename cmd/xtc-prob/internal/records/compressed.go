package records

import (
	"bufio"
	"cmp"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"
)

// largestWindow bounds the memory that a header can ask for. It is the zstd program's own limit,
// and twice what xz -9 needs.
const largestWindow = 128 << 20

type compression struct {
	name       string
	signatures []string // in which ? is any byte
	open       func(io.Reader) (io.Reader, error)
}

var compressions = []compression{
	{"gzip", []string{"\x1f\x8b"}, openGzip},
	// Text can start with BZh, so these include the mark of the first block, or of the end.
	{"bzip2", []string{"BZh?1AY&SY", "BZh?\x17rE8P\x90"}, openBzip2},
	{"xz", []string{"\xfd7zXZ"}, openXZ},
	// The second is a skippable frame, which pzstd writes first.
	{"zstd", []string{"\x28\xb5\x2f\xfd", "?\x2a\x4d\x18"}, func(r io.Reader) (io.Reader, error) {
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(largestWindow))
	}},
}

// members reads one compressed stream after another, and skips the zeros with which tapes and dd fill a
// block. The libraries would refuse those, and gzip's would hold back the end of each stream.
type members struct {
	in     *bufio.Reader
	open   func() (io.Reader, error)
	member io.Reader // nil between two
}

func (m *members) Read(p []byte) (n int, err error) {
	if m.member != nil {
		if n, err = m.member.Read(p); err == io.EOF {
			m.member, err = nil, nil
		}
		return n, err
	}
	for first := byte(0); first == 0; {
		if first, err = m.in.ReadByte(); err != nil {
			return 0, err
		}
	}
	m.in.UnreadByte()
	if m.member, err = m.open(); err == io.EOF { // inside a name or comment of gzip's header
		err = io.ErrUnexpectedEOF
	}
	return 0, err
}

func openGzip(r io.Reader) (io.Reader, error) {
	in, member := bufio.NewReader(r), new(gzip.Reader)
	return &members{in: in, open: func() (io.Reader, error) {
		err := member.Reset(in)
		member.Multistream(false)
		return member, err
	}}, nil
}

func openBzip2(r io.Reader) (io.Reader, error) {
	// The library reads two bytes after a stream, so even the last has two.
	in := bufio.NewReader(io.MultiReader(r, strings.NewReader("\x00\x00")))
	return &members{in: in, open: func() (io.Reader, error) {
		source := &byteRecorder{Reader: in}
		return bzip2Member{bzip2.NewReader(source), source}, nil
	}}, nil
}

// A bzip2Member ends where the library finds a zero in place of a further stream.
type bzip2Member struct {
	io.Reader
	source *byteRecorder
}

func (m bzip2Member) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if err == bzip2.StructuralError("bad magic value in continuation file") && m.source.lastButOne == 0 {
		return n, cmp.Or(m.source.UnreadByte(), io.EOF)
	}
	return n, err
}

type byteRecorder struct {
	*bufio.Reader
	last, lastButOne byte
}

func (r *byteRecorder) ReadByte() (_ byte, err error) {
	r.lastButOne = r.last
	r.last, err = r.Reader.ReadByte()
	return r.last, err
}

// xzStream gives what has been decoded before it waits for more. The library would fill its
// buffer first, but it returns at an error of its input, and can go on after that.
type xzStream struct{ *xz.Reader }

var errPause = errors.New("pause")

// A pausingReader returns errPause after each read.
type pausingReader struct {
	io.Reader
	pauses, hasRead bool
}

func (r *pausingReader) Read(p []byte) (int, error) {
	r.hasRead = !r.hasRead
	if r.pauses && !r.hasRead {
		return 0, errPause
	}
	return r.Reader.Read(p)
}

func openXZ(r io.Reader) (io.Reader, error) {
	in := &pausingReader{Reader: r}
	decoder, err := xz.NewReader(in, largestWindow)
	in.pauses, in.hasRead = true, true
	return xzStream{decoder}, err
}

func (s xzStream) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	if err == errPause {
		err = nil
	}
	return n, err
}

// compressionOf returns nil if the head has no signature.
func compressionOf(head []byte) *compression {
	matches := func(signature string) bool {
		for i := range len(signature) {
			if i == len(head) || signature[i] != '?' && signature[i] != head[i] {
				return false
			}
		}
		return true
	}
	for i := range compressions {
		if slices.ContainsFunc(compressions[i].signatures, matches) {
			return &compressions[i]
		}
	}
	return nil
}

// decompress works on a goroutine of its own, until the data ends or the pipe is closed.
func (c *compression) decompress(compressed io.Reader) *io.PipeReader {
	out, in := io.Pipe()
	go func() {
		plain, err := c.open(compressed)
		if err == nil {
			_, err = io.Copy(in, plain)
		}
		in.CloseWithError(c.explain(err))
	}()
	return out
}

func (c *compression) explain(err error) error {
	switch {
	case err == nil, errors.Is(err, errShrank), errors.As(err, new(syscall.Errno)):
		return err
	case err == io.EOF, errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, xz.ErrBuf):
		return fmt.Errorf("the %s data is cut short", c.name)
	case errors.Is(err, gzip.ErrHeader):
		return errors.New("the gzip data is followed by other bytes, or has a damaged header")
	case errors.Is(err, xz.ErrMemlimit), errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("the %s data needs a window over the limit of %s: decompress it with %[1]s", c.name, sizeName(largestWindow))
	}
	return fmt.Errorf("the %s data is damaged (%v)", c.name, err)
}
