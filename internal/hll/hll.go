// Package hll is the HyperLogLog sketch. Registers and tokens are part of the stored format: see
// docs/format.md.
//
// A sketch holds registers, tokens or both. A dense one has its registers from the start, and keeps
// tokens beside them while it has few keys. A sparse one has only tokens until they would outgrow
// the registers, and only registers from then on.
package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/hashing"
	"xtcprob/internal/hll/register"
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
}

func (o *Options) valid() bool {
	return o.Precision >= estimate.MinPrecision && o.Precision <= estimate.MaxPrecision &&
		o.Hash.Valid() && (o.Flags == 0 || o.Flags == Concurrent || o.Flags == Sparse)
}

// A Sketch lives outside the Go heap, from New until Free.
type Sketch struct {
	registers []byte // nil while sparse
	additions uint64 // of a concurrent sketch, see stripes
	// settled means that an add has only a register to update, and no other thread to mind.
	settled bool
	// shortcut is open while the sketch is settled, if it has the default hash.
	shortcut hashing.Shortcut
	// lost means that a sparse sketch dropped a key for want of memory.
	lost      bool
	flags     Flags
	precision int
	hasher    hashing.Hasher

	few     *tokenSet // nil if the sketch began sparse
	list    []uint32  // the tokens of a sparse sketch, ascending
	stripes *stripes  // nil unless concurrent

	block mem.Block
	grown mem.Block // a sparse sketch's list or registers
}

// New makes an empty sketch.
func New(o Options) (*Sketch, errs.Code) {
	if o.Hash == hashing.Default {
		o.Hash = hashing.XXH3
	}
	if !o.valid() {
		return nil, errs.Invalid
	}
	m := 1 << o.Precision
	size := 0
	switch o.Flags {
	case 0:
		size = m + mem.SizeOf[tokenSet]()
	case Concurrent:
		size = mem.SizeOf[stripes]() + m + mem.SizeOf[tokenSet]()
	}
	s, tail, block := mem.New[Sketch](mem.Allocator{}, uint64(size))
	if s == nil {
		return nil, errs.NoMemory
	}
	s.flags, s.precision, s.hasher, s.block = o.Flags, o.Precision, hashing.New(o.Hash, o.Seed), block
	if o.Flags == Concurrent {
		s.stripes, tail = &mem.View[stripes](tail)[0], tail[mem.SizeOf[stripes]():]
	}
	if o.Flags != Sparse {
		s.registers, s.few = tail[:m], &mem.View[tokenSet](tail[m:])[0]
	}
	return s, errs.OK
}

func (s *Sketch) options() Options {
	return Options{s.precision, s.hasher.Kind, s.hasher.Seed, s.flags}
}

// Allocator is where the sketch gets its memory.
func (s *Sketch) Allocator() mem.Allocator { return s.block.Allocator() }

// Free releases the sketch.
func (s *Sketch) Free() {
	s.grown.Free()
	s.block.Free()
}

// Clear makes the sketch as new. No other thread may be using it.
func (s *Sketch) Clear() {
	s.additions, s.settled, s.shortcut, s.lost = 0, false, 0, false
	if s.flags == Sparse {
		s.regrow(mem.Block{})
		return
	}
	clear(s.registers)
	*s.few = tokenSet{}
	if s.stripes != nil {
		*s.stripes = stripes{}
	}
}

// Add inserts key. It is small enough to inline into its C wrapper.
func (s *Sketch) Add(key string) {
	if s.shortcut.Takes(key) {
		s.addShort(key)
	} else {
		s.addKey(key)
	}
}

// addShort makes no call, and so needs no frame.
func (s *Sketch) addShort(key string) {
	s.additions++
	register.Raise(s.registers, hashing.Short(hashing.Word(key), len(key)))
}

func (s *Sketch) addKey(key string) {
	if s.shortcut == hashing.ShortOpen {
		s.additions++
		register.Raise(s.registers, hashing.Long(key))
		return
	}
	s.countAdditions(1)
	s.record(s.hasher.Key(key).First)
}

// AddID is Add for an integer.
func (s *Sketch) AddID(id uint64) {
	s.countAdditions(1)
	s.record(s.hasher.ID(id).First)
}

// AddBatch inserts every key.
func (s *Sketch) AddBatch(keys *hashing.Batch) {
	s.countAdditions(uint64(keys.Len()))
	var buffer [hashing.Chunk]uint64
	for at := 0; at < keys.Len(); at += hashing.Chunk {
		hashes := s.hasher.Chunk(keys, at, &buffer)
		if s.settled {
			register.RaiseAll(s.registers, hashes)
			continue
		}
		for _, hash := range hashes {
			s.record(hash)
		}
	}
}

func (s *Sketch) record(hash uint64) {
	if s.registers == nil {
		s.recordSparse(hash)
	} else {
		s.recordDense(hash)
	}
}

func (s *Sketch) recordDense(hash uint64) {
	switch {
	case s.settled:
		register.Raise(s.registers, hash)
	case s.flags == Concurrent:
		// The register comes first, so whoever finds the set overflowed finds the key there.
		register.RaiseAtomic(s.registers, hash)
		if !s.few.overflowed() {
			s.few.insert(tokenOf(hash))
		}
	default:
		register.Raise(s.registers, hash)
		s.few.insert(tokenOf(hash))
		if s.few.overflowed() {
			s.settle()
		}
	}
}

// forgetTokens leaves a sketch that has registers to rely on them alone.
func (s *Sketch) forgetTokens() {
	if s.few != nil {
		s.few.overflow()
	}
	if s.flags != Concurrent {
		s.settle()
	}
}

func (s *Sketch) settle() {
	s.settled = true
	if s.hasher.Plain() {
		s.shortcut = hashing.ShortOpen
	}
}
