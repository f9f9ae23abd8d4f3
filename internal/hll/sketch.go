// Package hll is the HyperLogLog sketch. Registers and tokens are part of the stored format: see
// docs/format.md.
//
// A sketch holds registers, tokens or both. A dense one has its registers from the start, and keeps
// tokens beside them while it has few keys. A sparse one has only tokens until they would outgrow
// the registers, and only registers from then on.
package hll

import (
	"cmp"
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

func (o *Options) chooseHash() { o.Hash = cmp.Or(o.Hash, hashing.XXH3) }

func (o *Options) hasher() hashing.Hasher { return hashing.New(o.Hash, o.Seed) }

func (o *Options) valid() bool {
	return o.Precision >= estimate.MinPrecision && o.Precision <= estimate.MaxPrecision &&
		o.Hash.Valid() && (o.Flags == 0 || o.Flags == Concurrent || o.Flags == Sparse)
}

// A form says what a sketch holds.
type form uint8

const (
	// tokensOnly is a sparse sketch, until its tokens would outgrow the registers.
	tokensOnly form = iota
	// tokensAndRegisters is a dense sketch that has at most exactLimit tokens. One that mayChange keeps
	// this form for ever, and only its state says whether it still has its tokens.
	tokensAndRegisters
	// registersOnly is where both of those end.
	registersOnly
)

// A Sketch is a handle, which lives outside the Go heap from New until Free. It holds the options
// and the pointers. The state that it points to holds neither.
type Sketch struct {
	kept      uint64 // the last count: see staleBits
	additions uint64 // those that are not in counters
	registers []byte // nil while the form is tokensOnly
	form      form
	// byEntry means that entries_amd64.s serves adds, for which it needs secretUpTo8.
	byEntry bool
	// lost means that a sparse sketch dropped a key for want of memory.
	lost bool
	// placed means that the state is in the caller's memory: see placed.go.
	placed bool
	// The precision and the Flags are small, since a program may hold millions of sparse sketches.
	indexBits, flags uint8
	// mayLackTokens means that the registers may hold keys that the early tokens do not: the state
	// is placed, or took keys from one that was. See readCheckedTokens.
	mayLackTokens atomic.Bool
	counterSalt   atomic.Uint32
	hasher        hashing.Hasher
	secretUpTo8   uint64

	early    *earlyTokens // nil if the sketch began sparse
	counters []counter    // nil unless the sketch is concurrent or placed
	sparse   tokenset.Set // empty unless the form is tokensOnly

	block mem.Block
	grown mem.Block // a sparse sketch's tokens or registers, or the file that Open mapped
}

func (s *Sketch) precision() int { return int(s.indexBits) }

// concurrent reports whether writers may race, and so must use atomic operations.
func (s *Sketch) concurrent() bool { return Flags(s.flags) == Concurrent }

// mayChange reports whether other threads or handles can change the state, even during a call.
func (s *Sketch) mayChange() bool { return s.concurrent() || s.placed }

// setForm is the only place where the form changes.
func (s *Sketch) setForm(f form) {
	s.form, s.byEntry = f, f == registersOnly && s.hasher.HasKernels()
}

// resetHandle makes the handle that of an empty sketch.
func (s *Sketch) resetHandle() {
	s.kept, s.additions, s.lost = staleBits, 0, false
	s.mayLackTokens.Store(s.placed)
	if Flags(s.flags) == Sparse {
		s.setForm(tokensOnly)
	} else {
		s.setForm(tokensAndRegisters)
	}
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
	return Options{s.precision(), s.hasher.Kind, s.hasher.Seed, Flags(s.flags), s.Allocator()}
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
	if s.resetHandle(); Flags(s.flags) == Sparse {
		s.regrow(mem.Block{})
		return
	}
	clear(s.counters)
	clear(s.registers)
	*s.early = earlyTokens{}
}

// The state of a dense sketch is one stretch of memory that holds no pointer: the counters of
// additions, the registers, and the early tokens. In the caller's memory it is a stored format:
// see docs/format-placed.md. A sparse sketch starts with no state.

// counterCount is 0 where only one handle and one thread can add, since the handle then counts.
func (o *Options) counterCount(placed bool) int {
	switch {
	case o.Flags == Concurrent:
		return concurrentCounters
	case placed:
		return 1
	}
	return 0
}

func (o *Options) stateSize(placed bool) int {
	if o.Flags == Sparse {
		return 0
	}
	return o.counterCount(placed)*mem.SizeOf[counter]() + 1<<o.Precision + mem.SizeOf[earlyTokens]()
}

// bind fills in a new handle, and points it at a state that starts on a cache line.
func (s *Sketch) bind(o *Options, state []byte, placed bool) {
	s.flags, s.indexBits, s.hasher, s.placed = uint8(o.Flags), uint8(o.Precision), o.hasher(), placed
	s.secretUpTo8 = hashing.SecretUpTo8(o.Seed)
	if s.resetHandle(); o.Flags == Sparse {
		return
	}
	if n := o.counterCount(placed); n > 0 {
		s.counters, state = mem.View[counter](state)[:n], state[n*mem.SizeOf[counter]():]
	}
	m := 1 << o.Precision
	s.registers, s.early = state[:m], &mem.View[earlyTokens](state[m:])[0]
}
