// Package bloom is the Bloom filter, in a classic and a blocked layout, fixed or growing, and the
// filter with fingerprints. Which bits a key sets is part of the stored format: see docs/format.md.
//
// A Bloom filter's state is only its words, which hold no pointer and may lie anywhere. All that says
// how to reach them is in the handle, so no change to the words can lead a probe out of bounds.
package bloom

import (
	"cmp"

	"xtcprob/internal/bloom/fingerprint"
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
	Grow       Flags = 8
	// Fingerprints implies Grow.
	Fingerprints Flags = 16
)

// Options say what a filter is for: to have a false-positive rate of Rate once it holds Capacity
// keys, or, if it grows, at any size.
type Options struct {
	Capacity uint64
	Rate     float64
	Hash     hashing.Kind
	Seed     uint64
	Flags    Flags

	Allocator mem.Allocator
}

func (o *Options) hasher() hashing.Hasher { return hashing.New(o.Hash, o.Seed) }

func (o *Options) valid() bool {
	if o.hasFingerprints() {
		return validGoal(o.Capacity, o.Rate) && o.Hash.Wide() && o.Flags == Fingerprints|Grow
	}
	mode := o.Flags &^ Blocked
	return validGoal(o.Capacity, o.Rate) && o.Hash.Valid() && (mode == 0 || mode == Concurrent || mode == Grow)
}

func validGoal(capacity uint64, rate float64) bool { return capacity > 0 && rate > 0 && rate < 1 }

// complete fills in the defaults, and reports whether the options are then valid.
func (o *Options) complete() bool {
	o.Capacity = max(o.Capacity, 1)
	if o.hasFingerprints() {
		o.Flags, o.Hash = o.Flags|Grow, cmp.Or(o.Hash, hashing.XXH128)
	} else if o.Hash == hashing.Default {
		o.Hash = defaultHash(o.keysToPlanFor(), o.Rate)
	}
	return o.valid()
}

// A Filter is a handle. It lives outside the Go heap, from New until Free.
type Filter struct {
	stage // the newest, and the only one unless the filter grows
	entries
	flags    Flags
	hasher   hashing.Hasher
	capacity uint64
	rate     float64
	growth
	mapping mem.Mapping      // the file that the words lie in, if any
	set     *fingerprint.Set // if not nil, it holds the keys, and the stage has no words
}

// A plan is all there is to a filter but its words.
type plan struct {
	Options
	count  int
	stages [maxStages]geometry // the oldest first
	added  uint64              // see growth
}

// New makes an empty filter.
func New(o Options) (*Filter, errs.Code) {
	if !o.complete() {
		return nil, errs.Invalid
	}
	if o.hasFingerprints() {
		return withFingerprints(o, fingerprint.New(o.Allocator, o.Capacity))
	}
	g, ok := o.stageGeometry(0)
	if !ok {
		return nil, errs.NoMemory
	}
	return build(&plan{Options: o, count: 1, stages: [maxStages]geometry{g}}, nil)
}

// build makes a filter whose stages lie back to back in state, or, if that is nil, in new memory.
func build(p *plan, state []byte) (*Filter, errs.Code) {
	f, words, block := allocateWith[Filter](p.Allocator, p.stages[0], &state)
	if f == nil {
		return nil, errs.NoMemory
	}
	f.block = block
	f.bindPlan(p, words)
	for _, g := range p.stages[1:p.count] {
		if !f.pushStage(g, &state) {
			f.Free()
			return nil, errs.NoMemory
		}
	}
	f.resumeGrowth(p.added)
	return f, errs.OK
}

// bindPlan gives a new handle the plan's options, and its first stage at the start of words.
func (f *Filter) bindPlan(p *plan, words []byte) {
	f.capacity, f.rate = p.Capacity, p.Rate
	f.bind(words[:p.stages[0].bytes()], p.stages[0], p.Flags, p.hasher())
}

// bind gives a zero handle its first table, and chooses the code that will probe it.
func (f *Filter) bind(words []byte, g geometry, flags Flags, hasher hashing.Hasher) {
	f.words, f.geometry, f.flags, f.hasher = mem.Words(words), g, flags, hasher
	f.blocked, f.concurrent, f.kernels = flags&Blocked != 0, flags&Concurrent != 0, hasKernels && cpu.HasKernels()
	served := f.kernels && hasher.Kind == hashing.XXH3
	f.entries = entries{hashing.SecretUpTo8(hasher.Seed), served && flags&^Blocked == 0, served && flags&^(Blocked|Concurrent) == 0}
}

// allocateWith allocates a T, and words for g in the same block, unless it can take them from state.
func allocateWith[T any](allocator mem.Allocator, g geometry, state *[]byte) (head *T, words []byte, block mem.Block) {
	if *state == nil {
		return mem.New[T](allocator, g.bytes())
	}
	head, _, block = mem.New[T](allocator, 0)
	words, *state = (*state)[:g.bytes()], (*state)[g.bytes():]
	return head, words, block
}

func (f *Filter) options() Options {
	return Options{f.capacity, f.rate, f.hasher.Kind, f.hasher.Seed, f.flags, f.Allocator()}
}

func (f *Filter) describe(p *plan) {
	p.Options, p.count, p.added = f.options(), f.stageCount(), f.added
	for i := range p.count {
		p.stages[i] = f.stageAt(i).geometry
	}
}

// Allocator is where the filter gets its memory.
func (f *Filter) Allocator() mem.Allocator { return f.block.Allocator() }

// Free releases the filter, and none of the caller's memory.
func (f *Filter) Free() {
	if f.set != nil {
		f.set.Free()
	}
	f.dropLaterStages()
	f.mapping.Unmap()
	f.block.Free()
}

// Clear makes the filter as new.
func (f *Filter) Clear() {
	if f.set != nil {
		f.set.Clear()
		return
	}
	f.dropLaterStages()
	clear(f.words)
	f.resumeGrowth(0)
}
