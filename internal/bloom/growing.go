package bloom

import (
	"math"

	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

// A growing filter is the scalable Bloom filter of Almeida and others (2007). A key goes into the
// newest stage, unless some stage has it. When that stage is full, a larger and stricter one follows.

const (
	// GuessedCapacity starts a filter whose size is unknown, in under 2 KiB at a rate of 1%.
	GuessedCapacity = 1000
	// growthFactor trades the memory that a new stage leaves unused against the stages that a lookup
	// visits.
	growthFactor = 3
	// The stages' rates are a geometric series, which sums to 0.9 of the rate asked for. The rest
	// covers whole numbers of probes, and collisions of the hash.
	firstFraction, tightening = 0.18, 0.8
	// strictestRate is the smallest normal float64, which no floating-point mode reads as zero.
	strictestRate = 0x1p-1022
	// maxStages is more than fit in maxBits.
	maxStages = 40
	// plannedKeys is the size that the default hash must suit, since the hash cannot change later.
	plannedKeys = 1 << 36
	// retriesPerStage spaces the attempts to grow after one has failed, which would slow every add.
	retriesPerStage = 16
)

// A stage is one table of a filter. The newest is in the handle, where an ordinary filter's calls
// find it without following a pointer, and the others form a list behind it.
type stage struct {
	table
	stageLink
}

type stageLink struct {
	older *stage
	// block holds *older, or for the first stage the handle. It holds this stage's words too, unless
	// they lie in a mapping or in the caller's memory.
	block mem.Block
}

// pushStage takes the new stage's words as allocateWith does. It reports false for want of memory.
func (f *Filter) pushStage(g geometry, state *[]byte) bool {
	older, words, block := allocateWith[stage](f.Allocator(), g, state)
	if older == nil {
		return false
	}
	f.finishPaging()
	*older = stage{f.table, f.stageLink}
	f.words, f.geometry, f.stageLink = mem.Words(words), g, stageLink{older, block}
	f.startPaging()
	return true
}

func (f *Filter) dropLaterStages() {
	for f.older != nil {
		block := f.block
		f.table, f.stageLink = f.older.table, f.older.stageLink
		f.toCollapse.Store(0)
		block.Free()
	}
}

func (f *Filter) stageCount() int {
	count := 1
	for s := f.older; s != nil; s = s.older {
		count++
	}
	return count
}

// stageAt counts from the oldest stage, which is 0.
func (f *Filter) stageAt(index int) *table {
	t, older := &f.table, f.older
	for range f.stageCount() - 1 - index {
		t, older = &older.table, older.older
	}
	return t
}

// growth says when the next stage is due.
type growth struct {
	added uint64 // keys in the newest stage
	limit uint64 // of added
	// starved means that a stage could not be had, since the last Batch began.
	starved bool
}

func (f *Filter) grows() bool { return f.flags&Grow != 0 }

func (o *Options) keysToPlanFor() uint64 {
	if o.Flags&Grow != 0 {
		return max(o.Capacity, plannedKeys)
	}
	return o.Capacity
}

// stageCapacity is the number of keys that a stage of a growing filter is sized for.
func stageCapacity(first uint64, index int) uint64 {
	for range index {
		first = min(first, math.MaxUint64/growthFactor) * growthFactor
	}
	return first
}

// stageRate is the rate that a stage is sized for.
func (o *Options) stageRate(index int) float64 {
	if o.Flags&Grow == 0 {
		return o.Rate
	}
	rate := o.Rate * firstFraction
	for range index {
		rate *= tightening
	}
	return max(rate, strictestRate)
}

// stageGeometry reports false if the stage would be too large to exist.
func (o *Options) stageGeometry(index int) (geometry, bool) {
	keys, rate := float64(stageCapacity(o.Capacity, index)), o.stageRate(index)
	if o.Flags&Blocked != 0 {
		return blockedGeometry(keys, rate)
	}
	return classicGeometry(keys, rate)
}

func (f *Filter) newestCapacity() uint64 { return stageCapacity(f.capacity, f.stageCount()-1) }

func (f *Filter) resumeGrowth(added uint64) {
	if f.grows() {
		f.growth = growth{added: added, limit: f.newestCapacity()}
	}
}

// room is how many new keys can be added before a stage is due.
func (g *growth) room() uint64 { return g.limit - min(g.added, g.limit) }

// grow adds a stage. If it cannot, it lets the newest one take more keys than it was sized for.
//
//go:noinline
func (f *Filter) grow() {
	var noState []byte
	options := f.Options()
	if g, ok := options.stageGeometry(f.stageCount()); ok && f.pushStage(g, &noState) {
		f.added, f.limit = 0, f.newestCapacity()
	} else {
		f.limit, f.starved = f.added+f.newestCapacity()/retriesPerStage+1, true
	}
}

// anyStageHas starts with the newest stage, since it has room for most of the keys.
//
//go:noinline
func (f *Filter) anyStageHas(sum hashing.Sum) bool {
	byKernel := f.kernelTakes(sum) // This spares each stage a call.
	for t, older := &f.table, f.older; ; t, older = &older.table, older.older {
		if byKernel && hasHash(t, sum.First) || !byKernel && t.has(sum) {
			return true
		}
		if older == nil {
			return false
		}
	}
}

//go:noinline
func (f *Filter) testAndGrow(sum hashing.Sum) bool {
	if f.anyStageHas(sum) {
		return true
	}
	if f.room() == 0 {
		f.grow()
	}
	f.table.add(sum)
	f.added++
	f.noteAdds(1)
	return false
}

// unfoundKeys follows a chunk from stage to stage, and drops the keys that each stage has.
type unfoundKeys struct {
	dropped int
	// These describe the keys that are left. Owners are their first places, once any are dropped.
	answers, owners [hashing.ChunkSize]byte
}

// runGrowing is run for a growing filter. Unlike a table, it uses up the chunk.
//
//go:noinline
func (f *Filter) runGrowing(work *task) (hits int) {
	var left unfoundKeys
	switch {
	case work.action == Test:
		left.dropKeysOf(&f.table, work)
		left.dropKeysOfAll(f.older, work)
		clear(left.answers[:])
	case f.room() >= uint64(work.chunk.Len):
		left.dropKeysOfAll(f.older, work)
		hits = left.runOn(&f.table, TestAndAdd, work)
		f.added += uint64(work.chunk.Len - hits)
		f.noteAdds(work.chunk.Len - hits)
	default:
		// A stage may be due at any new key.
		left.dropKeysOf(&f.table, work)
		left.dropKeysOfAll(f.older, work)
		for i := range work.chunk.Len {
			left.answers[i] = asByte(f.testAndGrow(work.chunk.Sum(i)))
			hits += int(left.answers[i])
		}
	}
	if work.action == Add {
		return 0
	}
	left.answer(work.found)
	return hits + left.dropped
}

func (u *unfoundKeys) runOn(t *table, action Action, work *task) (hits int) {
	return t.run(&task{action: action, chunk: work.chunk, ahead: work.ahead, found: u.answers[:work.chunk.Len]})
}

func (u *unfoundKeys) dropKeysOf(t *table, work *task) {
	if u.runOn(t, Test, work) > 0 {
		u.dropFound(work.chunk)
	}
}

// dropKeysOfAll looks the keys up in the stages from newest on, of which there may be none.
func (u *unfoundKeys) dropKeysOfAll(newest *stage, work *task) {
	for ; newest != nil && work.chunk.Len > 0; newest = newest.older {
		u.dropKeysOf(&newest.table, work)
	}
}

func (u *unfoundKeys) dropFound(chunk *hashing.Chunk) {
	if u.dropped == 0 {
		for i := range u.owners {
			u.owners[i] = byte(i)
		}
	}
	left := 0
	for i, found := range u.answers[:chunk.Len] {
		chunk.Set(left, chunk.Sum(i))
		u.owners[left] = u.owners[i]
		left += int(found ^ 1)
	}
	u.dropped += chunk.Len - left
	chunk.Len = left
}

// answer fills in the whole chunk's answers: 1 for a dropped key, and else its own.
func (u *unfoundKeys) answer(all []byte) {
	if u.dropped == 0 {
		copy(all, u.answers[:])
		return
	}
	for i := range all {
		all[i] = 1
	}
	for i, found := range u.answers[:len(all)-u.dropped] {
		all[u.owners[i]] = found
	}
}
