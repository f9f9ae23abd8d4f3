// Package bloom is the Bloom filter, in a classic and a blocked layout. Which bits a key sets is
// part of the stored format: see docs/format.md.
package bloom

import (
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
	table
	inline   hashing.InlineLimit // the keys that one kernel both hashes and probes
	flags    Flags
	hasher   hashing.Hasher
	capacity uint64
	rate     float64
	block    mem.Block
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
	f.table, f.block = newTable(mem.View[uint64](tail), g, o.Flags), block
	f.flags, f.hasher = o.Flags, hashing.New(o.Hash, o.Seed)
	f.capacity, f.rate = o.Capacity, o.Rate
	if f.path == byKernels {
		f.inline = f.hasher.InlineLimit()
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
