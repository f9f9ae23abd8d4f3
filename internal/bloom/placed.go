package bloom

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/placed"
)

// A placed filter has its words in the caller's memory: see docs/format-placed.md.

func (p *plan) forPlacement(o Options) errs.Code {
	if !o.complete() || o.Flags&Grow != 0 {
		return errs.Invalid
	}
	g, ok := geometryFor(&o)
	if !ok {
		return errs.Range
	}
	p.Options, p.count, p.stages[0] = o, 1, g
	return errs.OK
}

// Footprint is the memory that NewIn needs, or 0 if it would refuse the options.
func Footprint(o Options) uint64 {
	var p plan
	if p.forPlacement(o) != errs.OK {
		return 0
	}
	return placed.HeaderSize + p.stages[0].bytes()
}

// NewIn makes an empty filter in memory, which it leaves alone if it fails.
func NewIn(o Options, memory []byte) (*Filter, errs.Code) {
	var p plan
	if code := p.forPlacement(o); code != errs.OK {
		return nil, code
	}
	g := p.stages[0]
	if code := placed.Check(memory, g.bytes()); code != errs.OK {
		return nil, code
	}
	f, code := build(&p, memory[placed.HeaderSize:])
	if code == errs.OK {
		header := placed.Header{Kind: format.Bloom, Hasher: f.hasher, Flags: uint32(f.flags), Parameters: p.parameters(g)}
		placed.Create(memory, &header, g.bytes())
	}
	return f, code
}

// Attach makes a handle for the filter that NewIn left in memory.
func Attach(memory []byte) (*Filter, errs.Code) {
	var header placed.Header
	state, code := placed.Open(memory, format.Bloom, &header)
	if code != errs.OK {
		return nil, code
	}
	var p plan
	if fault := p.decodePlaced(&header, len(state)); fault != format.Sound {
		return nil, fault.Code()
	}
	return build(&p, state)
}

// CheckPlaced judges a header as Attach would, given the bytes that follow it.
func CheckPlaced(h *placed.Header, available int) format.Fault {
	var p plan
	return p.decodePlaced(h, available)
}

func (p *plan) decodePlaced(h *placed.Header, available int) format.Fault {
	g, ok := p.decodeFixed(h.Hasher, h.Flags, &h.Parameters)
	switch {
	case !ok:
		return format.Damaged
	case uint64(available) < g.bytes():
		return format.CutShort
	}
	p.count, p.stages[0] = 1, g
	return format.Sound
}
