package bloom

import (
	"golang.org/x/sys/unix"

	"xtcprob/internal/errs"
	"xtcprob/internal/file"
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

// Open makes a concurrent filter on the shared file at path, which it creates if there is none. With
// nil options, it takes only a file that is there. The errno is that of an errs.IO or errs.NotFound.
func Open(path file.Path, o *Options) (*Filter, errs.Code, unix.Errno) {
	var wanted Options
	var header *format.Header
	if o != nil {
		wanted, header = *o, &format.Header{}
		if code := wanted.forSharing(header); code != errs.OK {
			return nil, code, 0
		}
	}
	// The handle comes first, so that a want of memory leaves no new file.
	f, _, block := mem.New[Filter](wanted.Allocator, 0)
	if f == nil {
		return nil, errs.NoMemory, 0
	}
	mapping, code, errno := format.MapShared(path, header, wanted.Allocator)
	if f.block, f.mapping = block, mapping; code == errs.OK {
		code = f.bindToFile(&wanted, o == nil)
	}
	if code != errs.OK {
		f.Free()
		return nil, code, errno
	}
	return f, errs.OK, 0
}

// forSharing completes the options, and describes a new file.
//
//go:noinline // to keep the plan out of Open's frame
func (o *Options) forSharing(header *format.Header) errs.Code {
	var p plan
	o.Flags |= Concurrent
	code := p.forPlacement(*o)
	*o, *header = p.Options, p.header()
	return code
}

// bindToFile compares options and not sizes, which another release may have chosen differently.
func (f *Filter) bindToFile(wanted *Options, anyOptions bool) errs.Code {
	var s stored
	if code := s.decodeInPlace(format.FromPlaced(f.mapping), false); code != errs.OK {
		return code
	}
	if s.Allocator = wanted.Allocator; s.Flags&Concurrent == 0 || !anyOptions && s.Options != *wanted {
		return errs.Exists
	}
	f.bindPlan(&s.plan, s.words)
	return errs.OK
}
