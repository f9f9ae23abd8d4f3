// Package hll is the HyperLogLog sketch. Registers and tokens are part of the stored format: see
// docs/format.md.
//
// A sketch holds a token for each key until they are too many, and registers from then on. A dense
// one keeps both in the same memory, which it has from the start. A sparse one allocates as it grows.
// Only a sketch that others may change has tokens and registers at once: see live.go.
package hll

import (
	"cmp"

	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/guard"
	"xtcprob/internal/hashing"
	"xtcprob/internal/hll/tokenset"
	"xtcprob/internal/mem"
)

// Flags have the values of their C namesakes.
type Flags uint32

const (
	Concurrent Flags = 1
	Sparse     Flags = 4
)

// Options describe a sketch of 2^Precision registers.
type Options struct {
	Precision int
	Hash      hashing.Kind
	Seed      uint64
	Flags     Flags
	// Allocator serves the sketch, its scratch space, and its copies and folds.
	Allocator mem.Allocator
}

func (o *Options) chooseHash() { o.Hash = cmp.Or(o.Hash, hashing.XXH3) }

func (o *Options) hasher() hashing.Hasher { return hashing.New(o.Hash, o.Seed) }

func (o *Options) valid() bool {
	return o.Precision >= estimate.MinPrecision && o.Precision <= estimate.MaxPrecision &&
		o.Hash.Valid() && (o.Flags == 0 || o.Flags == Concurrent || o.Flags == Sparse)
}

// A form says what a sketch's contents are.
type form uint8

const (
	hasTokens form = iota
	hasRegisters
	hasLiveState
)

// The bits of Sketch.marks.
const (
	isSparse      = 1 << iota
	lostKey       // A sparse sketch dropped a key for want of memory.
	servedByEntry // entries_amd64.s takes the adds.
)

// A Sketch is a handle, which lasts from New until Free. A program may hold millions, so it has 56
// bytes, and every length is derived.
//
// A sparse sketch with up to tokenset.LeastCapacity tokens has no use for the first two fields, and keeps
// the tokens in their place.
type Sketch struct {
	cachedCount uint64 // see staleBits
	layout      uint64 // a tokenset.Shape, and with registers the entries' hashing.SecretUpTo8

	additions uint64 // those that are not in a live state
	seed      uint64
	allocator mem.Allocator
	contents  mem.Pointer
	Guard     guard.Guard // for package prob; it takes no space in the C library
	size      uint32      // the number of tokens, or of registers
	indexBits uint8
	hash      uint8
	form      form
	marks     uint8
}

func (s *Sketch) tokensAreInHandle() bool { return s.contents == mem.PointerTo(s) }

// Reshapes reports whether an add or a merge may change the sketch's form, or move its memory.
func (s *Sketch) Reshapes() bool { return s.form == hasTokens }

// KeepsShape reports whether no call does so, not even Clear.
func (s *Sketch) KeepsShape() bool { return s.form == hasLiveState }

// A denseHandle is padded so that the registers after it are aligned as malloc aligns, for vectors.
type denseHandle struct {
	Sketch
	_ uint64
}

// New makes an empty sketch.
func New(o Options) (*Sketch, errs.Code) {
	o.chooseHash()
	if !o.valid() {
		return nil, errs.Invalid
	}
	var s *Sketch
	switch o.Flags {
	case Concurrent:
		s = newConcurrent(&o)
	case Sparse:
		s = newSparse(&o)
	default:
		s = newDense(&o)
	}
	if s == nil {
		return nil, errs.NoMemory
	}
	return s, errs.OK
}

func newSparse(o *Options) *Sketch {
	s, _ := mem.NewSmall[Sketch](o.Allocator, 0)
	if s != nil {
		s.setOptions(o)
		s.contents, s.marks = mem.PointerTo(s), isSparse
	}
	return s
}

func newDense(o *Options) *Sketch {
	handle, tail := mem.NewSmall[denseHandle](o.Allocator, denseSize(o.Precision))
	if handle == nil {
		return nil
	}
	s := &handle.Sketch
	s.setOptions(o)
	s.contents, s.cachedCount, *s.shape() = mem.PointerTo(&tail[0]), staleBits, denseShape()
	return s
}

func denseShape() tokenset.Shape { return tokenset.Shape{Capacity: exactLimit} }

// denseSize is the number of bytes that hold first the tokens and then the registers.
func denseSize(precision int) int { return max(1<<precision, tokenset.Space(exactLimit)) }

func (s *Sketch) setOptions(o *Options) {
	s.indexBits, s.hash, s.seed, s.allocator = uint8(o.Precision), uint8(o.Hash), o.Seed, o.Allocator
}

// Options are those that the sketch was made with, and the hash that it took.
func (s *Sketch) Options() Options {
	return Options{s.precision(), hashing.Kind(s.hash), s.seed, s.flags(), s.allocator}
}

func (s *Sketch) flags() Flags {
	switch {
	case s.sparse():
		return Sparse
	case s.concurrent():
		return Concurrent
	}
	return 0
}

func (s *Sketch) precision() int         { return int(s.indexBits) }
func (s *Sketch) hasher() hashing.Hasher { return hashing.New(hashing.Kind(s.hash), s.seed) }
func (s *Sketch) sparse() bool           { return s.marks&isSparse != 0 }
func (s *Sketch) lost() bool             { return s.marks&lostKey != 0 }

// concurrent reports whether writers may race, and so must use atomic operations.
func (s *Sketch) concurrent() bool { return s.form == hasLiveState && s.live().concurrent }

// Allocator is where the sketch gets its memory.
func (s *Sketch) Allocator() mem.Allocator { return s.allocator }

// allocate returns zeroed memory from the sketch's own source.
func (s *Sketch) allocate(size int) (mem.Block, bool) { return s.allocator.Alloc(uint64(size)) }

// handleBlock is the block that starts with the handle.
func (s *Sketch) handleBlock() mem.Block {
	switch {
	case s.form == hasLiveState:
		return s.live().handleBlock
	case s.sparse():
		return mem.BlockOf(s.allocator, s, 0)
	}
	return mem.BlockOf(s.allocator, mem.As[denseHandle](mem.PointerTo(s)), denseSize(s.precision()))
}

// contentsBlock is empty unless the contents have a block of their own.
func (s *Sketch) contentsBlock() mem.Block {
	switch {
	case s.form == hasLiveState:
		return s.live().ownBlock
	case !s.sparse() || s.tokensAreInHandle():
		return mem.Block{}
	case s.form == hasTokens:
		return s.allocator.BlockAt(s.contents, tokenset.Space(int(s.shape().Capacity)))
	}
	return s.allocator.BlockAt(s.contents, int(s.size))
}

// Free releases the sketch, but not the memory that a placed one is in.
func (s *Sketch) Free() {
	handle := s.handleBlock()
	s.contentsBlock().Free()
	handle.Free()
}

// Clear makes the sketch as new. No other thread may be using it.
func (s *Sketch) Clear() {
	s.additions = 0
	switch {
	case s.form == hasLiveState:
		s.live().clear()
		return
	case s.sparse():
		s.contentsBlock().Free()
		s.contents = mem.PointerTo(s)
	default:
		clear(mem.Slice[byte](s.contents, max(int(s.size), tokenset.Space(exactLimit))))
		s.cachedCount, *s.shape() = staleBits, denseShape()
	}
	s.form, s.size, s.marks = hasTokens, 0, s.marks&isSparse
}
