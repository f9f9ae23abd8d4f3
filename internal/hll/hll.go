// Package hll is the HyperLogLog sketch. Registers and tokens are part of the stored format: see
// docs/format.md.
//
// A sketch holds registers, tokens or both. A dense one has its registers from the start, and keeps
// tokens beside them while it has few keys. A sparse one has only tokens until they would outgrow
// the registers, and only registers from then on.
package hll

import (
	"sync/atomic"

	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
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

func (o *Options) chooseHash() {
	if o.Hash == hashing.Default {
		o.Hash = hashing.XXH3
	}
}

func (o *Options) hasher() hashing.Hasher { return hashing.New(o.Hash, o.Seed) }

func (o *Options) valid() bool {
	return o.Precision >= estimate.MinPrecision && o.Precision <= estimate.MaxPrecision &&
		o.Hash.Valid() && (o.Flags == 0 || o.Flags == Concurrent || o.Flags == Sparse)
}

// A Sketch is a handle, which lives outside the Go heap from New until Free. It holds the options
// and the pointers. The state that it points to holds neither.
type Sketch struct {
	registers []byte // nil while the form is tokensOnly
	additions uint64 // those that are not in counters
	form      form
	// inline is zero in every form but registersOnly.
	inline hashing.InlineLimit
	// lost means that a sparse sketch dropped a key for want of memory.
	lost bool
	// placed means that the state is in the caller's memory: see placed.go.
	placed      bool
	flags       Flags
	counterSalt atomic.Uint32
	precision   int
	hasher      hashing.Hasher

	early    *earlyTokens // nil if the sketch began sparse
	counters []counter    // nil unless the sketch is concurrent or placed
	sparse   tokenset.Set // empty unless the form is tokensOnly

	block mem.Block
	grown mem.Block // a sparse sketch's tokens or registers
}

// New makes an empty sketch.
func New(o Options) (*Sketch, errs.Code) {
	if o.chooseHash(); !o.valid() {
		return nil, errs.Invalid
	}
	s, state, block := mem.New[Sketch](o.Allocator, uint64(o.stateSize(false)))
	if s == nil {
		return nil, errs.NoMemory
	}
	s.block = block
	s.bind(&o, state, false)
	return s, errs.OK
}

func (s *Sketch) options() Options {
	return Options{s.precision, s.hasher.Kind, s.hasher.Seed, s.flags, s.Allocator()}
}

// Allocator is where the sketch gets its memory.
func (s *Sketch) Allocator() mem.Allocator { return s.block.Allocator() }

// Free releases the sketch, but not the memory that a placed one is in.
func (s *Sketch) Free() {
	s.grown.Free()
	s.block.Free()
}

// allocate returns zeroed memory from the sketch's own source.
func (s *Sketch) allocate(size int) (mem.Block, bool) { return s.Allocator().Alloc(uint64(size)) }

// Clear makes the sketch as new. No other thread may be using it.
func (s *Sketch) Clear() {
	s.additions, s.form, s.inline, s.lost = 0, s.emptyForm(), 0, false
	if s.flags == Sparse {
		s.regrow(mem.Block{})
	} else {
		s.clearState()
	}
}
