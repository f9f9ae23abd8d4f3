package bloom

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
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
	return format.HeaderSize + p.stages[0].bytes()
}

// NewIn makes an empty filter in memory, which it leaves alone if it fails.
func NewIn(o Options, memory []byte) (*Filter, errs.Code) {
	var p plan
	if code := p.forPlacement(o); code != errs.OK {
		return nil, code
	}
	header := p.header()
	if code := format.CheckPlacement(memory, header.PayloadSize); code != errs.OK {
		return nil, code
	}
	f, code := build(&p, memory[format.HeaderSize:])
	if code == errs.OK {
		format.Place(memory, &header)
	}
	return f, code
}
