package hll

import (
	"sync/atomic"

	"golang.org/x/sys/unix"

	"xtcprob/internal/errs"
	"xtcprob/internal/file"
	"xtcprob/internal/format"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/hll/tokenset"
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

// readPlacedTokens is readEarlyTokens for a state whose tokens may be older or newer than its
// registers, as after a power cut. The registers decide. A token that they lack is left out, and a
// rank that no token explains gets a stand-in, so that no key is lost. If that takes many stand-ins,
// the sketch is read as one without tokens.
//
//go:noinline // to keep the list out of its callers' frames
func (s *Sketch) readPlacedTokens(list *tokenList) (ok bool) {
	var found tokenList
	// An add stores its token before its register. So a rank that came during the scan has its token
	// by now, and only one that a second look does not explain is missing.
	for before := -1; s.early.collect(&found, true); before = found.n {
		if found.n <= before {
			return ok
		}
		tokenset.SortShortList(found.tokens())
		if ok = s.matchRegisters(found.tokens(), list); list.standIns == 0 {
			return ok
		}
	}
	return false
}

// matchRegisters lists those of the ascending tokens that the registers hold, and the stand-ins.
func (s *Sketch) matchRegisters(tokens []uint32, list *tokenList) bool {
	list.n, list.standIns = 0, 0
	words := mem.View[uint64](s.registers)
	for i := range words {
		word := [1]uint64{atomic.LoadUint64(&words[i])}
		if word[0] == 0 {
			continue
		}
		register.ClearImpossible(word[:], s.precision())
		for j, value := range mem.View[byte](word[:]) {
			if value != 0 && !s.matchRegister(uint64(8*i+j), value, &tokens, list) {
				return false
			}
		}
	}
	// In registers that are more crowded, one rank stands for several keys.
	return list.standIns <= len(s.registers)/4
}

// matchRegister does so for one register, and takes from tokens all up to its own.
func (s *Sketch) matchRegister(index uint64, value byte, tokens *[]uint32, list *tokenList) bool {
	m, rankBits := uint64(len(s.registers)), 64-s.precision()
	explained, previous := byte(0), uint32(0)
	for ; len(*tokens) > 0 && hashOf((*tokens)[0])>>rankBits <= index; *tokens = (*tokens)[1:] {
		token := (*tokens)[0]
		at, alone := register.Split(hashOf(token), m)
		if at == index && possibleToken(token) && token != previous && register.Merged(value, byte(alone)) == value {
			if explained, previous = register.Merged(explained, byte(alone)), token; !list.add(token) {
				return false
			}
		}
	}
	for rank := int(value/4) - register.LevelOffset; explained != value; rank-- {
		hash := index<<rankBits | 1<<rankBits>>rank
		_, alone := register.Split(hash, m)
		if more := register.Merged(explained, byte(alone)); more != explained && register.Merged(value, more) == value {
			if explained, list.standIns = more, list.standIns+1; !list.add(tokenOf(hash)) {
				return false
			}
		}
	}
	return true
}
