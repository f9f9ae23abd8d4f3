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
	{"gzip", []string{"\x1f\x8b"}, func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }},
	// Text can start with BZh, so these include the mark of the first block, or of the end.
	{"bzip2", []string{"BZh?1AY&SY", "BZh?\x17rE8P\x90"},
		func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }},
	{"xz", []string{"\xfd7zXZ"}, func(r io.Reader) (io.Reader, error) { return xz.NewReader(r, largestWindow) }},
	// The second is a skippable frame, which pzstd writes first.
	{"zstd", []string{"\x28\xb5\x2f\xfd", "?\x2a\x4d\x18"}, func(r io.Reader) (io.Reader, error) {
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(largestWindow))
	}},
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

// A decompressor works on a goroutine of its own, some chunks ahead of its reader.
type decompressor struct {
	full, empty chan []byte
	closed      chan struct{}
	err         error // may be read once full is closed
	chunk       []byte
	given       int // of the chunk's bytes
}

func (c *compression) decompress(compressed *bufio.Reader) *decompressor {
	const chunks = 8
	d := &decompressor{full: make(chan []byte, chunks), empty: make(chan []byte, chunks), closed: make(chan struct{})}
	for range chunks {
		d.empty <- nil
	}
	go func() {
		defer close(d.full)
		if plain, err := c.open(compressed); err != nil {
			d.err = c.explain(err)
		} else if d.err = d.fill(plain); d.err != io.EOF {
			d.err = c.explain(d.err)
		}
	}()
	return d
}

func (d *decompressor) fill(plain io.Reader) error {
	for {
		select {
		case <-d.closed:
			return io.EOF
		case chunk := <-d.empty:
			chunk = slices.Grow(chunk[:0], readSize)[:readSize]
			n, err := plain.Read(chunk)
			if d.full <- chunk[:n]; err != nil {
				return err
			}
		}
	}
}

func (d *decompressor) Read(p []byte) (int, error) {
	for d.given == len(d.chunk) {
		next, ok := <-d.full
		if !ok {
			return 0, d.err
		}
		if d.chunk != nil {
			d.empty <- d.chunk
		}
		d.chunk, d.given = next, 0
	}
	n := copy(p, d.chunk[d.given:])
	d.given += n
	return n, nil
}

func (d *decompressor) close() { close(d.closed) }

func (c *compression) explain(err error) error {
	switch {
	case errors.Is(err, errShrank), errors.As(err, new(syscall.Errno)):
		return err
	case err == io.EOF, errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, xz.ErrBuf):
		return fmt.Errorf("the %s data is cut short", c.name)
	case errors.Is(err, xz.ErrMemlimit), errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("the %s data needs a window over the limit of %s: decompress it with %[1]s", c.name, sizeName(largestWindow))
	}
	return fmt.Errorf("the %s data is damaged (%v)", c.name, err)
}
