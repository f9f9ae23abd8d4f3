package bloom

import (
	"encoding/binary"
	"math"

	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/mem"
)

// An export is a header, for a growing filter a directory of its stages, and the stages' words.

const rowSize = 16 // of the directory: a stage's bits and probes

// directorySize leaves the words on a cache line, if the file is mapped.
func (p *plan) directorySize() int {
	if p.Flags&Grow == 0 {
		return 0
	}
	return (p.count*rowSize + mem.CacheLine - 1) / mem.CacheLine * mem.CacheLine
}

func (p *plan) header() format.Header {
	h := format.Header{
		Kind:        format.Bloom,
		Hasher:      p.hasher(),
		Flags:       uint32(p.Flags),
		PayloadSize: uint64(p.directorySize()),
		Parameters:  [4]uint64{p.stages[0].bits, uint64(p.stages[0].probes), p.Capacity, math.Float64bits(p.Rate)},
	}
	if p.Flags&Grow != 0 {
		h.Kind, h.Parameters[0], h.Parameters[1] = format.GrowingBloom, uint64(p.count), p.added
	}
	for _, g := range p.stages[:p.count] {
		h.PayloadSize += g.bytes()
	}
	return h
}

// StoredSize is the number of bytes that Store writes.
func (f *Filter) StoredSize() uint64 {
	if f.set != nil {
		return f.fingerprintHeader().PayloadSize + format.Overhead
	}
	var p plan
	f.describe(&p)
	return p.header().PayloadSize + format.Overhead
}

// Store writes the filter, and finishes w.
func (f *Filter) Store(w *format.Writer) errs.Code {
	if f.set != nil {
		header := f.fingerprintHeader()
		w.Begin(&header)
		f.set.Write(w)
		return w.Finish()
	}
	var p plan
	f.describe(&p)
	header := p.header()
	w.Begin(&header)
	if space := w.Next(); len(space) > 0 {
		space = p.encodeDirectory(space)
		for i := range p.count {
			space = f.stageAt(i).writeWords(w, space)
		}
	}
	return w.Finish()
}

// encodeDirectory returns the rest of out.
func (p *plan) encodeDirectory(out []byte) []byte {
	if p.Flags&Grow == 0 {
		return out
	}
	clear(out[:p.directorySize()])
	for i, g := range p.stages[:p.count] {
		binary.LittleEndian.PutUint64(out[i*rowSize:], g.bits)
		binary.LittleEndian.PutUint64(out[i*rowSize+8:], uint64(g.probes))
	}
	return out[p.directorySize():]
}

// writeWords fills space and then further chunks, and returns what it left of the last.
func (t *table) writeWords(w *format.Writer, space []byte) []byte {
	var buffer mem.ReadBuffer
	for at := 0; at < len(t.words); {
		if len(space) == 0 {
			space = w.Next()
		}
		if len(space) == 0 {
			break
		}
		words := t.read(at, min(at+len(space)/8, len(t.words)), &buffer)
		for i, word := range words {
			binary.LittleEndian.PutUint64(space[8*i:], word)
		}
		at, space = at+len(words), space[8*len(words):]
	}
	return space
}
