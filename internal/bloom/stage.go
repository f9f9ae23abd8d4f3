package bloom

import (
	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

// A stage is one table of a filter. The newest is in the handle, where an ordinary filter's calls
// find it without following a pointer, and the others form a list behind it.
type stage struct {
	table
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
	*older = f.stage
	f.words, f.geometry, f.older, f.block = mem.Words(words), g, older, block
	return true
}

func (f *Filter) dropLaterStages() {
	for f.older != nil {
		block := f.block
		f.stage = *f.older
		block.Free()
	}
}

func (f *Filter) stageCount() (count int) {
	for s := &f.stage; s != nil; s = s.older {
		count++
	}
	return count
}

// stageAt counts from the oldest stage, which is 0.
func (f *Filter) stageAt(index int) *stage {
	s := &f.stage
	for range f.stageCount() - 1 - index {
		s = s.older
	}
	return s
}

// These are the table's operations, for the whole filter.

func (f *Filter) has(sum hashing.Sum) bool {
	if f.grows() {
		return f.anyStageHas(sum)
	}
	return f.table.has(sum)
}

func (f *Filter) add(sum hashing.Sum) {
	if f.grows() {
		f.testAndGrow(sum)
	} else {
		f.table.add(sum)
	}
}

func (f *Filter) testAndAdd(sum hashing.Sum) bool {
	if f.grows() {
		return f.testAndGrow(sum)
	}
	return f.table.testAndAdd(sum)
}

func (f *Filter) take(s *step) (hits int) {
	if f.grows() {
		return f.takeGrowing(s)
	}
	return f.table.take(s)
}
