package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/mem"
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
	return format.HeaderSize + o.placedSize()
}

// NewIn makes an empty sketch in the caller's memory, which it leaves alone if it fails.
func NewIn(o Options, memory []byte) (*Sketch, errs.Code) {
	if o.chooseHash(); !o.placeable() {
		return nil, errs.Invalid
	}
	if code := format.CheckPlacement(memory, o.placedSize()); code != errs.OK {
		return nil, code
	}
	s, code := newPlacedHandle(&o, memory[format.HeaderSize:])
	if code == errs.OK {
		format.Place(memory, &format.Header{
			Kind:        format.HLL,
			Hasher:      s.hasher,
			Flags:       uint32(o.Flags),
			Parameters:  [4]uint64{uint64(o.Precision)},
			PayloadSize: o.placedSize(),
		})
	}
	return s, code
}

// Attach makes another handle for a sketch that NewIn built, perhaps in another process.
func Attach(memory []byte) (*Sketch, errs.Code) {
	var header format.Header
	r := format.FromPlaced(memory)
	if code := r.Begin(format.HLL, &header); code != errs.OK {
		return nil, code
	}
	if fault := checkPlaced(&header); fault != format.NoFault {
		return nil, fault.Code()
	}
	o := placedOptions(&header)
	state, _ := r.Payload()
	return newPlacedHandle(&o, state)
}

// checkPlaced says whether the header describes a sketch whose state fits in the bytes after it.
func checkPlaced(header *format.Header) format.Fault {
	switch o := placedOptions(header); {
	case !o.placeable() || header.Parameters != [4]uint64{uint64(o.Precision)}:
		return format.Damaged
	case header.PayloadSize < o.placedSize():
		return format.CutShort
	}
	return format.NoFault
}

func placedOptions(header *format.Header) Options {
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
