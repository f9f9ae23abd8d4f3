package records

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"slices"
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
	{"gzip", []string{"\x1f\x8b"}, func(r io.Reader) (io.Reader, error) { return &gzipMembers{in: bufio.NewReader(r)}, nil }},
	// Text can start with BZh, so these include the mark of the first block, or of the end.
	{"bzip2", []string{"BZh?1AY&SY", "BZh?\x17rE8P\x90"},
		func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }},
	{"xz", []string{"\xfd7zXZ"}, func(r io.Reader) (io.Reader, error) { return xz.NewReader(r, largestWindow) }},
	// The second is a skippable frame, which pzstd writes first.
	{"zstd", []string{"\x28\xb5\x2f\xfd", "?\x2a\x4d\x18"}, func(r io.Reader) (io.Reader, error) {
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(largestWindow))
	}},
}

// gzipMembers reads one member at a time. The library would hold back the end of each until the next
// had arrived, and refuse the zeros with which tapes and dd fill a block.
type gzipMembers struct {
	in     *bufio.Reader
	member gzip.Reader
	isOpen bool
}

func (g *gzipMembers) Read(p []byte) (n int, err error) {
	if !g.isOpen {
		err = g.openNext()
	} else if n, err = g.member.Read(p); err == io.EOF {
		g.isOpen, err = false, nil
	}
	return n, err
}

func (g *gzipMembers) openNext() (err error) {
	for first := byte(0); first == 0; {
		if first, err = g.in.ReadByte(); err != nil {
			return err
		}
	}
	g.in.UnreadByte()
	if err = g.member.Reset(g.in); err == io.EOF { // inside a name or comment of the header
		return io.ErrUnexpectedEOF
	}
	g.member.Multistream(false)
	g.isOpen = true
	return err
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
