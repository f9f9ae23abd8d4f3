package bloom

import "xtcprob/internal/hashing"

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
		left.dropKeysOf(&f.stage, work)
		clear(left.answers[:])
	case f.room() >= uint64(work.chunk.Len):
		left.dropKeysOf(f.older, work)
		hits = left.runOn(&f.table, TestAndAdd, work)
		f.added += uint64(work.chunk.Len - hits)
	default:
		// A stage may be due at any new key.
		left.dropKeysOf(&f.stage, work)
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

// dropKeysOf looks the keys up in the stages from newest on, of which there may be none.
func (u *unfoundKeys) dropKeysOf(newest *stage, work *task) {
	for ; newest != nil && work.chunk.Len > 0; newest = newest.older {
		if u.runOn(&newest.table, Test, work) > 0 {
			u.dropFound(work.chunk)
		}
	}
}

func (u *unfoundKeys) dropFound(chunk *hashing.Chunk) {
	if u.dropped == 0 {
		for i := range u.owners {
			u.owners[i] = byte(i)
		}
	}
	kept := 0
	for i, found := range u.answers[:chunk.Len] {
		chunk.Set(kept, chunk.Sum(i))
		u.owners[kept] = u.owners[i]
		kept += int(found ^ 1)
	}
	u.dropped += chunk.Len - kept
	chunk.Len = kept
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
