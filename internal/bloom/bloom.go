// Package bloom is the Bloom filter, in a classic and a blocked layout. Which bits a key sets is
// part of the stored format: see docs/format.md.
package bloom

import (
	"xtcprob/internal/cpu"
	"xtcprob/internal/errs"
	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

// Flags have the values of their C namesakes.
type Flags uint32

const (
	Concurrent Flags = 1
	Blocked    Flags = 2
)

// Options say what a filter is for: to err at Rate once it holds Capacity keys.
type Options struct {
	Capacity uint64
	Rate     float64
	Hash     hashing.Kind
	Seed     uint64
	Flags    Flags

	Allocator mem.Allocator
}

func (o *Options) valid() bool {
	return o.Rate > 0 && o.Rate < 1 && o.Hash.Valid() && o.Flags&^(Concurrent|Blocked) == 0
}

// A Filter lives outside the Go heap, from New until Free.
type Filter struct {
	words []uint64
	geometry
	flags    Flags
	hasher   hashing.Hasher
	capacity uint64
	rate     float64
	block    mem.Block

	// Where the CPU has kernels for this filter, they take the place of the Go code.
	kernels  bool
	gathers  bool
	shortcut hashing.Shortcut
	view     table
}

// New makes an empty filter.
func New(o Options) (*Filter, errs.Code) {
	o.Capacity = max(o.Capacity, 1)
	if o.Hash == hashing.Default {
		o.Hash = defaultHash(o.Capacity, o.Rate)
	}
	if !o.valid() {
		return nil, errs.Invalid
	}
	g, ok := geometryFor(&o)
	if !ok {
		return nil, errs.NoMemory
	}
	return allocate(&o, g)
}

func allocate(o *Options, g geometry) (*Filter, errs.Code) {
	f, tail, block := mem.New[Filter](o.Allocator, g.bytes())
	if f == nil {
		return nil, errs.NoMemory
	}
	f.words, f.geometry, f.block = mem.View[uint64](tail), g, block
	f.flags, f.hasher = o.Flags, hashing.New(o.Hash, o.Seed)
	f.capacity, f.rate = o.Capacity, o.Rate
	f.view = table{Words: &f.words[0], Bits: g.bits, Probes: g.probes, Blocked: o.Flags&Blocked != 0}
	f.kernels = hasKernels && cpu.HasKernels() && f.batchable()
	f.gathers = f.kernels && cpu.HasFastGathers()
	if f.kernels && f.hasher.Plain() {
		f.shortcut = hashing.ShortOpen
	}
	return f, errs.OK
}

func (f *Filter) options() Options {
	return Options{f.capacity, f.rate, f.hasher.Kind, f.hasher.Seed, f.flags, f.Allocator()}
}

// Allocator is where the filter gets its memory.
func (f *Filter) Allocator() mem.Allocator { return f.block.Allocator() }

// Free releases the filter.
func (f *Filter) Free() { f.block.Free() }

// Clear removes every key.
func (f *Filter) Clear() { clear(f.words) }

// Add inserts key. It and MayContain are small enough to inline into their C wrappers.
func (f *Filter) Add(key string) {
	if f.shortcut.Takes(key) {
		setShort(&f.view, key)
	} else {
		f.addKey(key)
	}
}

// MayContain is false only for a key that was never added.
func (f *Filter) MayContain(key string) bool {
	if f.shortcut.Takes(key) {
		return testShort(&f.view, key)
	}
	return f.hasKey(key)
}

func (f *Filter) addKey(key string) {
	if f.shortcut == hashing.ShortOpen {
		setHash(&f.view, hashing.Long(key))
	} else {
		f.add(f.hasher.Key(key))
	}
}

func (f *Filter) hasKey(key string) bool {
	if f.shortcut == hashing.ShortOpen {
		return testHash(&f.view, hashing.Long(key))
	}
	return f.has(f.hasher.Key(key))
}

// AddID is Add for an integer.
func (f *Filter) AddID(id uint64) { f.add(f.hasher.ID(id)) }

// MayContainID is MayContain for an integer.
func (f *Filter) MayContainID(id uint64) bool { return f.has(f.hasher.ID(id)) }

// TestAndAdd inserts key, and returns what MayContain would have before.
func (f *Filter) TestAndAdd(key string) bool {
	sum := f.hasher.Key(key)
	if f.has(sum) {
		return true
	}
	f.add(sum)
	return false
}

func (f *Filter) add(sum hashing.Sum) {
	switch {
	case f.kernels:
		setHash(&f.view, sum.First)
	case f.flags == 0:
		f.addClassic(sum)
	case f.flags == Blocked:
		f.addBlocked(sum)
	case f.flags == Concurrent:
		f.addClassicShared(sum)
	default:
		f.addBlockedShared(sum)
	}
}

func (f *Filter) has(sum hashing.Sum) bool {
	switch {
	case f.kernels:
		return testHash(&f.view, sum.First)
	case f.flags == 0:
		return f.hasClassic(sum)
	case f.flags == Blocked:
		return f.hasBlocked(sum)
	case f.flags == Concurrent:
		return f.hasClassicShared(sum)
	default:
		return f.hasBlockedShared(sum)
	}
}
