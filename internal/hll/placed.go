package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/mem"
	"xtcprob/internal/placed"
)

// A placed sketch has its state in the caller's memory, where other handles and processes may
// change or damage it. So the handle takes its sizes from the header once, remembers nothing about
// the contents, and checks the tokens and registers that it reads.

func (o *Options) placeable() bool { return o.valid() && o.Flags != Sparse }

// placedSize is whole cache lines, so that states can lie back to back.
func (o *Options) placedSize() uint64 {
	return uint64(o.stateSize(true)+mem.CacheLine-1) / mem.CacheLine * mem.CacheLine
}

// Footprint is the number of bytes that NewIn needs, or 0 if it would refuse the options.
func Footprint(o Options) uint64 {
	if o.chooseHash(); !o.placeable() {
		return 0
	}
	return placed.HeaderSize + o.placedSize()
}

// NewIn makes an empty sketch in the caller's memory, which it leaves alone if it fails.
func NewIn(o Options, memory []byte) (*Sketch, errs.Code) {
	if o.chooseHash(); !o.placeable() {
		return nil, errs.Invalid
	}
	if code := placed.Check(memory, o.placedSize()); code != errs.OK {
		return nil, code
	}
	s, code := newPlacedHandle(&o, memory[placed.HeaderSize:])
	if code == errs.OK {
		placed.Create(memory, &placed.Header{
			Kind:       format.HLL,
			Hasher:     s.hasher,
			Flags:      uint32(o.Flags),
			Parameters: [4]uint64{uint64(o.Precision)},
		}, o.placedSize())
	}
	return s, code
}

// Attach makes another handle for a sketch that NewIn built, perhaps in another process.
func Attach(memory []byte) (*Sketch, errs.Code) {
	var header placed.Header
	state, code := placed.Open(memory, format.HLL, &header)
	if code != errs.OK {
		return nil, code
	}
	if fault := CheckPlaced(&header, len(state)); fault != format.Sound {
		return nil, fault.Code()
	}
	o := placedOptions(&header)
	return newPlacedHandle(&o, state)
}

// CheckPlaced says whether the header describes a sketch whose state fits in the bytes after it.
func CheckPlaced(header *placed.Header, available int) format.Fault {
	switch o := placedOptions(header); {
	case !o.placeable() || header.Parameters != [4]uint64{uint64(o.Precision)}:
		return format.Damaged
	case uint64(available) < o.placedSize():
		return format.CutShort
	}
	return format.Sound
}

func placedOptions(header *placed.Header) Options {
	return Options{
		Precision: int(uint8(header.Parameters[0])),
		Hash:      header.Hasher.Kind,
		Seed:      header.Hasher.Seed,
		Flags:     Flags(header.Flags),
	}
}

func newPlacedHandle(o *Options, state []byte) (*Sketch, errs.Code) {
	s, _, block := mem.New[Sketch](o.Allocator, 0)
	if s == nil {
		return nil, errs.NoMemory
	}
	s.block = block
	s.bind(o, state, true)
	return s, errs.OK
}
