package prob

import (
	"cmp"
	"slices"

	"xtcprob/internal/bloom"
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/hll"
	"xtcprob/internal/mem"
)

// A Header says what stored bytes hold.
type Header struct {
	// IsFilter says which of Filter and Sketch is filled in.
	IsFilter bool
	Filter   FilterOptions
	Sketch   SketchOptions
	// Packed is true of what [Sketch.AppendPacked] writes, and Shared of a shared file.
	Packed, Shared bool
}

// Peek describes a stored filter or sketch from its first 64 bytes, or from all if it has fewer. It
// does not verify the checksum. Even with an error, it sets Packed and Shared as far as it can tell.
func Peek(start []byte) (Header, error) {
	var envelope format.Header
	fault := format.Peek(start, format.Bloom, &envelope)
	h := Header{Packed: envelope.Envelope == format.Packed, Shared: envelope.Envelope == format.Placed}
	code := fault.Code()
	switch fault {
	case format.NoFault:
		var options bloom.Options
		options, code = bloom.Peek(start)
		h.IsFilter, h.Filter = true, filterOptionsOf(options)
	case format.OtherKind:
		var options hll.Options
		options, code = hll.Peek(start)
		h.Sketch, fault = sketchOptionsOf(options), format.NoFault
	}
	return h, refusal(code, fault, format.Bloom)
}

// A storer is the core of a filter or sketch.
type storer interface {
	StoredSize() uint64
	Store(*format.Writer) errs.Code
}

// marshal tries again if other goroutines have made a concurrent sketch larger meanwhile.
func marshal(core storer) ([]byte, error) {
	for {
		block, ok := mem.Allocator{}.Alloc(core.StoredSize())
		if !ok {
			return nil, ErrNoMemory
		}
		w := format.ToBuffer(block.Bytes())
		if code := core.Store(&w); code == errs.OK {
			return block.Bytes()[:w.Size], nil
		} else if code != errs.Range {
			return nil, errorOf(code)
		}
	}
}

// MarshalBinary returns the bytes that xtc_bloom_export writes in C.
func (f *Filter) MarshalBinary() (data []byte, err error) {
	lost := f.read(func(core *bloom.Filter) { data, err = marshal(core) })
	return data, cmp.Or(lost, err)
}

// MarshalBinary returns the bytes that xtc_hll_export writes in C.
func (s *Sketch) MarshalBinary() (data []byte, err error) {
	lost := s.read(func(core *hll.Sketch) { data, err = marshal(core) })
	return data, cmp.Or(lost, err)
}

// UnmarshalBinary makes f a new filter, with the options and keys of an exported, saved or shared one.
// It keeps no reference to data. If it fails, f stays as it was.
func (f *Filter) UnmarshalBinary(data []byte) error {
	r := format.FromBuffer(data)
	return f.restore(&r)
}

func (f *Filter) restore(r *format.Reader) error {
	core, code := bloom.Restore(r)
	if code != errs.OK {
		return refusal(code, r.Fault, format.Bloom)
	}
	*f = *filterOf(core)
	return nil
}

// UnmarshalBinary makes s a new sketch, with the options and keys of an exported, saved, packed or
// shared one. It keeps no reference to data. If it fails, s stays as it was.
func (s *Sketch) UnmarshalBinary(data []byte) error {
	r := format.FromBuffer(data)
	core, code := hll.Restore(&r)
	if code != errs.OK {
		return refusal(code, r.Fault, format.HLL)
	}
	s.core = core
	return nil
}

// MergeBinary adds the keys of a stored sketch, all or none, without making a Sketch of it. It must
// have the same hash and seed, but its precision may be higher.
func (s *Sketch) MergeBinary(data []byte) error {
	var code errs.Code
	lost := s.write(func(core *hll.Sketch) { code = core.MergeBytes(data) })
	if lost != nil || code == errs.OK {
		return lost
	}
	if fault := hll.Check(data); fault != format.NoFault || code != errs.Invalid {
		return refusal(code, fault, format.HLL)
	}
	theirs, _ := hll.Peek(data)
	return s.options().mismatch(sketchOptionsOf(theirs))
}

// AppendPacked appends the packed form, which is the smallest, and which PostgreSQL stores. It does not
// keep the options Sparse and Concurrent, or the count of additions.
func (s *Sketch) AppendPacked(dst []byte) ([]byte, error) {
	var written int
	var code errs.Code
	lost := s.read(func(core *hll.Sketch) {
		size := core.PackSize()
		dst = slices.Grow(dst, size)
		written, code = core.Pack(dst[len(dst):][:size])
	})
	return dst[:len(dst)+written], cmp.Or(lost, errorOf(code))
}
