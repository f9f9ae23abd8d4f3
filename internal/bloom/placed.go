package bloom

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/mem"
)

// A placed filter has its words in the caller's memory, or in a shared file: see docs/format-placed.md.

func (p *plan) forPlacement(o Options) errs.Code {
	if !o.complete() || o.Flags&Grow != 0 {
		return errs.Invalid
	}
	g, ok := o.stageGeometry(0)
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

// NewShared makes the handle for a shared file, which BindShared or Free must follow. Unless the
// options are nil, it completes them, and describes a new file in header.
//
//go:noinline // to keep the plan out of its caller's frame
func NewShared(o *Options, header *format.Header) (*Filter, errs.Code) {
	var p plan
	if o != nil {
		o.Flags |= Concurrent
		if code := p.forPlacement(*o); code != errs.OK {
			return nil, code
		}
		*o, *header = p.Options, p.header()
	}
	f := newWithoutWords(p.Allocator)
	if f == nil {
		return nil, errs.NoMemory
	}
	return f, errs.OK
}

// BindShared gives the handle its file, which it owns even if this fails. It compares any options that
// are wanted, and not sizes, which another release may have chosen differently.
func (f *Filter) BindShared(mapping mem.Mapping, wanted *Options) errs.Code {
	f.mapping = mapping
	var s stored
	if code := s.decodeInPlace(format.FromPlaced(mapping), false); code != errs.OK {
		return code
	}
	s.Allocator = f.Allocator()
	if s.Flags&Concurrent == 0 || wanted != nil && s.Options != *wanted {
		return errs.Exists
	}
	f.bindOptions(&s.Options, s.stages[0], s.words)
	return errs.OK
}
