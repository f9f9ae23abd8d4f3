package bloom

import (
	"encoding/binary"
	"math"

	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/mem"
)

// StoredSize is the number of bytes that Store writes.
func (f *Filter) StoredSize() uint64 { return f.bytes() + format.Overhead }

// Store writes the filter, and finishes w.
func (f *Filter) Store(w *format.Writer) errs.Code {
	w.Begin(&format.Header{
		Kind:        format.Bloom,
		Hasher:      f.hasher,
		Flags:       uint32(f.flags),
		PayloadSize: f.bytes(),
		Parameters:  [4]uint64{f.bits, uint64(f.probes), f.capacity, math.Float64bits(f.rate)},
	})
	var buffer mem.Snapshot
	at := 0
	for chunk := w.Next(); len(chunk) > 0; chunk = w.Next() {
		for len(chunk) > 0 {
			words := f.read(at, at+len(chunk)/8, &buffer)
			for i, word := range words {
				binary.LittleEndian.PutUint64(chunk[8*i:], word)
			}
			at, chunk = at+len(words), chunk[8*len(words):]
		}
	}
	return w.Finish()
}

// Restore makes the filter that r holds.
func Restore(r *format.Reader) (*Filter, errs.Code) {
	var header format.Header
	if code := r.Begin(format.Bloom, &header); code != errs.OK {
		return nil, code
	}
	p := &header.Parameters
	g := geometry{p[0], uint32(min(p[1], math.MaxUint32))}
	o := Options{p[2], math.Float64frombits(p[3]), header.Hasher.Kind, header.Hasher.Seed, Flags(header.Flags), mem.Allocator{}}
	if !o.valid() || o.Capacity == 0 || !g.validFor(o.Flags) || g.bytes() != header.PayloadSize {
		return nil, errs.Invalid
	}
	if last, ok := r.LastWord(); ok && g.overflows(last) {
		return nil, errs.Invalid
	}
	f, code := allocate(&o, g)
	if code != errs.OK {
		return nil, code
	}
	if code := f.fill(r); code != errs.OK {
		f.Free()
		return nil, code
	}
	return f, errs.OK
}

// overflows reports whether a filter's last word has bits set beyond its end.
func (g geometry) overflows(last uint64) bool { return g.bits%64 != 0 && last>>(g.bits%64) != 0 }

func (f *Filter) fill(r *format.Reader) errs.Code {
	words := f.words
	for chunk := r.Next(); len(chunk) > 0; chunk = r.Next() {
		for i := range len(chunk) / 8 {
			words[i] = binary.LittleEndian.Uint64(chunk[8*i:])
		}
		words = words[len(chunk)/8:]
	}
	if code := r.Verify(); code != errs.OK {
		return code
	}
	if f.overflows(f.words[len(f.words)-1]) {
		return errs.Invalid
	}
	return errs.OK
}
