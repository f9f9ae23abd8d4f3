package prob

import (
	"bytes"
	"cmp"
	"io"

	"xtcprob/internal/bloom"
	"xtcprob/internal/format"
	"xtcprob/internal/hll"
	"xtcprob/internal/mem"
)

// WriteTo writes the bytes of [Filter.MarshalBinary], without holding them all in memory.
func (f *Filter) WriteTo(w io.Writer) (int64, error) {
	out := sink{to: w}
	lost := f.read(func(core *bloom.Filter) { out.store(core) })
	return out.written, cmp.Or(lost, out.err)
}

// WriteTo writes the bytes of [Sketch.MarshalBinary].
func (s *Sketch) WriteTo(w io.Writer) (int64, error) {
	out := sink{to: w}
	lost := s.read(func(core *hll.Sketch) { out.store(core) })
	return out.written, cmp.Or(lost, out.err)
}

type sink struct {
	to      io.Writer
	written int64
	err     error
}

func (s *sink) store(core storer) {
	w := format.ToStream(s, mem.Allocator{})
	code := core.Store(&w)
	s.err = cmp.Or(s.err, errorOf(code))
}

func (s *sink) Put(data []byte) bool {
	n, err := s.to.Write(data)
	if err == nil && n < len(data) {
		err = io.ErrShortWrite
	}
	s.written, s.err = s.written+int64(n), err
	return err == nil
}

// ReadFrom is [Filter.UnmarshalBinary] for all that r holds. It needs no second copy of a large filter.
func (f *Filter) ReadFrom(r io.Reader) (int64, error) {
	in := source{from: r}
	var loaded Filter
	err := in.readWhole(func(h Header) error {
		if h.Packed || h.Shared && !h.IsFilter {
			return errNotFilter
		}
		size := bloom.StatedSize(in.ahead.Bytes())
		// A header alone must not make us allocate whatever it says.
		const leastShare, enough = 32, 16 << 20
		sized, ok := r.(interface{ Len() int })
		isAllThere := ok && uint64(in.read)+uint64(sized.Len()) >= size
		if !isAllThere && !in.readAhead(min(size/leastShare, enough)) {
			return ErrTruncated
		}
		stored := format.FromStream(&in, size)
		defer stored.Close()
		return loaded.restore(&stored)
	})
	if err == nil {
		*f = loaded
	}
	return in.read, err
}

// ReadFrom is [Sketch.UnmarshalBinary] for all that r holds.
func (s *Sketch) ReadFrom(r io.Reader) (int64, error) {
	in := source{from: r}
	var loaded Sketch
	err := in.readWhole(func(h Header) error {
		if h.IsFilter {
			return errNotSketch
		}
		const moreThanAnySketch = 2 * format.ChunkSize
		in.readAhead(moreThanAnySketch)
		return loaded.UnmarshalBinary(in.ahead.Next(moreThanAnySketch))
	})
	if err == nil {
		*s = loaded
	}
	return in.read, err
}

type source struct {
	from  io.Reader
	ahead bytes.Buffer // read, and not yet used
	read  int64
	ended bool
	err   error // of the reader, other than io.EOF
	short bool  // a Fill met the end
}

// readWhole gives the header to load, and then checks that nothing follows what that has used.
func (s *source) readWhole(load func(Header) error) error {
	s.readAhead(format.HeaderSize)
	h, err := Peek(s.ahead.Bytes())
	if s.read == 0 {
		err = errEmpty
	} else if err == nil || err == ErrVersion && !h.Shared { // Only the checksum can tell that from damage.
		err = load(h)
	}
	switch {
	case s.short:
		err = ErrTruncated
	case err != nil:
	case h.Shared: // It may have room to spare.
		io.Copy(io.Discard, s)
	case s.readAhead(1):
		err = errTrailing
	}
	return cmp.Or(s.err, err)
}

// Read keeps the reader's errors, so that none is taken for the end of the data.
func (s *source) Read(space []byte) (int, error) {
	if s.ended {
		return 0, io.EOF
	}
	n, err := s.from.Read(space)
	s.read, s.ended = s.read+int64(n), err != nil
	if err != io.EOF {
		s.err = err
	}
	return n, err
}

// readAhead reports whether n bytes are now at hand.
func (s *source) readAhead(n uint64) bool {
	s.ahead.ReadFrom(io.LimitReader(s, int64(n)-int64(s.ahead.Len())))
	return uint64(s.ahead.Len()) >= n
}

func (s *source) Fill(space []byte) bool {
	_, err := io.ReadFull(s, space[copy(space, s.ahead.Next(len(space))):])
	s.short = err != nil
	return err == nil
}
