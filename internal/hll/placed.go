package hll

import (
	"golang.org/x/sys/unix"

	"xtcprob/internal/errs"
	"xtcprob/internal/file"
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

// Open makes a concurrent sketch on the shared file at path, which it creates if there is none. With
// nil options, it takes only a file that is there. The errno is that of an errs.IO or errs.NotFound.
func Open(path file.Path, o *Options) (*Sketch, errs.Code, unix.Errno) {
	var wanted Options
	var header *format.Header
	if o != nil {
		wanted = *o
		wanted.Flags |= Concurrent
		if wanted.chooseHash(); !wanted.placeable() {
			return nil, errs.Invalid, 0
		}
		described := wanted.placedHeader()
		header = &described
	}
	// The handle comes first, so that a want of memory leaves no new file.
	s, _, block := mem.New[Sketch](wanted.Allocator, 0)
	if s == nil {
		return nil, errs.NoMemory, 0
	}
	mapping, code, errno := format.MapShared(path, header, wanted.Allocator)
	if s.block, s.grown = block, mem.MappedBlock(mapping); code == errs.OK {
		code = s.bindToFile(&wanted, o == nil)
	}
	if code != errs.OK {
		s.Free()
		return nil, code, errno
	}
	return s, errs.OK, 0
}

func (s *Sketch) bindToFile(wanted *Options, anyOptions bool) errs.Code {
	var st stored
	r := format.FromPlaced(s.grown.Bytes())
	if code := st.read(&r); code != errs.OK {
		return code
	}
	if st.options.Allocator = wanted.Allocator; st.options.Flags != Concurrent || !anyOptions && st.options != *wanted {
		return errs.Exists
	}
	s.bind(&st.options, st.payload.Bytes, true)
	return errs.OK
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

// absorbPlaced adds a placed sketch, which others may be changing. It reads the state through a
// handle of its own, in place if the state is aligned for atomic loads.
//
//go:noinline // to keep the handle out of its callers' frames
func (s *Sketch) absorbPlaced(st *stored) (code errs.Code) {
	if !mem.LittleEndian() {
		return errs.Unsupported
	}
	var src Sketch
	state, ok := st.payload.Bytes, true
	if !mem.Aligned(state, 8) {
		if src.block, ok = s.allocate(len(state)); !ok {
			return errs.NoMemory
		}
		state = src.block.Bytes()
		copy(state, st.payload.Bytes)
	}
	if src.bind(&st.options, state, true); !s.absorb(&src) {
		code = errs.NoMemory
	}
	src.Free()
	return code
}
