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

// A Filter is a handle, which lasts from New until Free. A program may hold millions, so it has only
// what a small, fixed filter needs.
type Filter struct {
	table // the newest stage, and the only one unless the filter grows
	flags Flags
	// These say which calls entries_amd64.s serves.
	entriesAdd, entriesLookUp bool
	small                     bool   // The handle and the words are from mem.NewSmall.
	secretUpTo8               uint64 // for the entries
	hasher                    hashing.Hasher
	capacity                  uint64
	rate                      float64
	*annex
}

// An annex is the rest of a handle, and lies beside it.
type annex struct {
	stageLink
	growth
	paging
	mapping mem.Mapping      // the file that the words lie in, if any
	set     *fingerprint.Set // if not nil, it holds the keys, and the table has no words
}

// noAnnex stands in for the annex of a small filter or a view. Nothing writes to it.
var noAnnex annex

// smallBytes is the largest table that is not worth an annex, or padding to start on a cache line.
const smallBytes = 512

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
	var noState []byte
	f := withFirstStage(&o, g, &noState)
	if f == nil {
		return nil, errs.NoMemory
	}
	return f, errs.OK
}

// build makes a filter whose stages lie back to back in state, or, if that is nil, in new memory.
func build(p *plan, state []byte) (*Filter, errs.Code) {
	f := withFirstStage(&p.Options, p.stages[0], &state)
	if f == nil {
		return nil, errs.NoMemory
	}
	for _, g := range p.stages[1:p.count] {
		if !f.pushStage(g, &state) {
			f.Free()
			return nil, errs.NoMemory
		}
	}
	f.resumeGrowth(p.added)
	return f, errs.OK
}

// withFirstStage takes the stage's words as allocateWith does. It returns nil for want of memory.
func withFirstStage(o *Options, g geometry, state *[]byte) *Filter {
	var system mem.Allocator
	if g.bytes() <= smallBytes && o.Flags&Grow == 0 && o.Allocator == system && *state == nil {
		f, words := mem.NewSmall[Filter](system, int(g.bytes()))
		if f != nil {
			f.annex, f.small = &noAnnex, true
			f.bindOptions(o, g, words)
		}
		return f
	}
	f, words := newWithAnnex(o.Allocator, g, state)
	if f != nil {
		f.bindOptions(o, g, words)
		f.resumeGrowth(0)
		f.startPaging()
	}
	return f
}

// newWithAnnex is allocateWith for a handle and its annex.
func newWithAnnex(allocator mem.Allocator, g geometry, state *[]byte) (*Filter, []byte) {
	both, words, block := allocateWith[struct {
		handle Filter
		annex  annex
	}](allocator, g, state)
	if both == nil {
		return nil, nil
	}
	both.handle.annex, both.annex.block = &both.annex, block
	return &both.handle, words
}

// newWithoutWords returns nil for want of memory.
func newWithoutWords(allocator mem.Allocator) *Filter {
	var noState []byte
	f, _ := newWithAnnex(allocator, geometry{}, &noState)
	return f
}

// bindOptions gives a new handle its options, and its first stage at the start of words.
func (f *Filter) bindOptions(o *Options, g geometry, words []byte) {
	f.capacity, f.rate = o.Capacity, o.Rate
	f.bind(words[:g.bytes()], g, o.Flags, o.hasher())
}

// bind gives a new handle its first table, and chooses the code that will probe it.
func (f *Filter) bind(words []byte, g geometry, flags Flags, hasher hashing.Hasher) {
	f.words, f.geometry, f.flags, f.hasher = mem.Words(words), g, flags, hasher
	f.blocked, f.concurrent, f.kernels = flags&Blocked != 0, flags&Concurrent != 0, hasKernels && cpu.HasKernels()
	f.secretUpTo8 = hashing.SecretUpTo8(hasher.Seed)
	f.entriesLookUp = f.kernels && hasher.Kind == hashing.XXH3 && !f.grows()
	f.entriesAdd = f.entriesLookUp && !f.concurrent // They cannot set bits atomically.
}

// allocateWith allocates a T, and words for g in the same block, unless it can take them from state.
func allocateWith[T any](allocator mem.Allocator, g geometry, state *[]byte) (head *T, words []byte, block mem.Block) {
	if *state == nil {
		head, words, block = mem.New[T](allocator, g.bytes())
		block.UseSmallPages() // Now, since even a store to the head could commit a huge page.
		return head, words, block
	}
	head, _, block = mem.New[T](allocator, 0)
	words, *state = (*state)[:g.bytes()], (*state)[g.bytes():]
	return head, words, block
}

// Options are those that the filter was made with, and the defaults that it took.
func (f *Filter) Options() Options {
	return Options{f.capacity, f.rate, f.hasher.Kind, f.hasher.Seed, f.flags, f.Allocator()}
}

func (f *Filter) describe(p *plan) {
	p.Options, p.count, p.added = f.Options(), f.stageCount(), f.added
	for i := range p.count {
		p.stages[i] = f.stageAt(i).geometry
	}
}

// Allocator is where the filter gets its memory.
func (f *Filter) Allocator() mem.Allocator { return f.block.Allocator() }

// newestBlock is the block of the newest stage. A small filter does not store it.
func (f *Filter) newestBlock() mem.Block {
	if f.small {
		return mem.BlockOf(f.Allocator(), f, int(f.bytes()))
	}
	return f.block
}

// Free releases the filter, and none of the caller's memory.
func (f *Filter) Free() {
	if f.set != nil {
		f.set.Free()
	}
	f.dropLaterStages()
	f.mapping.Unmap()
	f.newestBlock().Free()
}

// Clear makes the filter as new.
func (f *Filter) Clear() {
	if f.set != nil {
		f.set.Clear()
		return
	}
	f.dropLaterStages()
	if f.onSmallPages() {
		clearSparsely(f.words)
	} else {
		clear(f.words)
	}
	f.resumeGrowth(0)
}
