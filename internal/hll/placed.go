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
	return uint64(o.stateSize()+mem.CacheLine-1) / mem.CacheLine * mem.CacheLine
}

// Footprint is the number of bytes that NewIn needs, or 0 if it would refuse the options.
func Footprint(o Options) uint64 {
	o.chooseHash()
	if !o.placeable() {
		return 0
	}
	return format.HeaderSize + o.placedSize()
}

// NewIn makes an empty sketch in the caller's memory, which it leaves alone if it fails.
func NewIn(o Options, memory []byte) (*Sketch, errs.Code) {
	o.chooseHash()
	if !o.placeable() {
		return nil, errs.Invalid
	}
	if code := format.CheckPlacement(memory, o.placedSize()); code != errs.OK {
		return nil, code
	}
	s, code := newPlacedHandle(&o, memory[format.HeaderSize:])
	if code == errs.OK {
		header := o.placedHeader()
		format.Place(memory, &header)
	}
	return s, code
}

func (o *Options) placedHeader() format.Header {
	return format.Header{
		Kind:        format.HLL,
		Hasher:      o.hasher(),
		Flags:       uint32(o.Flags),
		Parameters:  [4]uint64{uint64(o.Precision)},
		PayloadSize: o.placedSize(),
	}
}

// NewShared makes the handle for a shared file, which BindShared or Free must follow. Unless the
// options are nil, it completes them, and describes a new file in header.
func NewShared(o *Options, header *format.Header) (*Sketch, errs.Code) {
	var allocator mem.Allocator
	if o != nil {
		o.Flags |= Concurrent
		o.chooseHash()
		if !o.placeable() {
			return nil, errs.Invalid
		}
		*header, allocator = o.placedHeader(), o.Allocator
	}
	s, _ := newLiveHandle(allocator, 0)
	if s == nil {
		return nil, errs.NoMemory
	}
	return s, errs.OK
}

// BindShared gives the handle its file, which it owns even if this fails. The file must have any
// options that are wanted.
func (s *Sketch) BindShared(mapping mem.Mapping, wanted *Options) errs.Code {
	s.live().ownBlock = mem.MappedBlock(mapping)
	var st stored
	r := format.FromPlaced(mapping)
	if code := st.read(&r); code != errs.OK {
		return code
	}
	st.options.Allocator = s.Allocator()
	if st.options.Flags != Concurrent || wanted != nil && st.options != *wanted {
		return errs.Exists
	}
	s.bind(&st.options, st.payload.Bytes, true)
	return errs.OK
}

func newPlacedHandle(o *Options, state []byte) (*Sketch, errs.Code) {
	s, _ := newLiveHandle(o.Allocator, 0)
	if s == nil {
		return nil, errs.NoMemory
	}
	s.bind(o, state, true)
	return s, errs.OK
}

// absorbPlaced adds a placed sketch, which others may be changing. It reads the state in place if
// that is aligned for atomic loads.
//
//go:noinline // to keep the state out of its callers' frames
func (s *Sketch) absorbPlaced(st *stored, why purpose) errs.Code {
	if !mem.LittleEndian() {
		return errs.Unsupported
	}
	var src liveState
	var aligned mem.Block
	memory, ok := st.payload.Bytes, true
	if !mem.Aligned(memory, 8) {
		aligned, ok = s.allocate(len(memory))
		if !ok {
			return errs.NoMemory
		}
		memory = aligned.Bytes()
		copy(memory, st.payload.Bytes)
	}
	src.bind(&st.options, memory, true)
	code := errs.NoMemory
	if s.absorbLive(&src, why) {
		s.countAdditions(src.additions())
		code = errs.OK
	}
	aligned.Free()
	return code
}
