package bloom

import "xtcprob/internal/hashing"

// A sieve passes a chunk from stage to stage, and drops from it the keys that a stage has.
type sieve struct {
	dropped int
	// These describe the keys that are left. Owners are their first places, once any are dropped.
	answers, owners [hashing.ChunkSize]byte
}

// takeGrowing is take for a growing filter. Unlike a table, it uses up the chunk.
//
//go:noinline
func (f *Filter) takeGrowing(s *step) (hits int) {
	var left sieve
	switch {
	case s.action == Test:
		left.sift(&f.stage, s)
		clear(left.answers[:])
	case f.room() >= uint64(s.chunk.Len):
		left.sift(f.older, s)
		hits = left.pass(&f.table, TestAndAdd, s)
		f.added += uint64(s.chunk.Len - hits)
	default:
		// A stage may be due at any new key.
		left.sift(&f.stage, s)
		for i := range s.chunk.Len {
			left.answers[i] = asByte(f.testAndGrow(s.chunk.Sum(i)))
			hits += int(left.answers[i])
		}
	}
	if s.action == Add {
		return 0
	}
	left.answer(s.found)
	return hits + left.dropped
}

func (v *sieve) pass(t *table, action Action, s *step) (hits int) {
	return t.take(&step{action: action, chunk: s.chunk, ahead: s.ahead, found: v.answers[:s.chunk.Len]})
}

// sift looks the keys up in the stages from newest on, of which there may be none.
func (v *sieve) sift(newest *stage, s *step) {
	for ; newest != nil && s.chunk.Len > 0; newest = newest.older {
		if v.pass(&newest.table, Test, s) > 0 {
			v.dropFound(s.chunk)
		}
	}
}

func (v *sieve) dropFound(chunk *hashing.Chunk) {
	if v.dropped == 0 {
		for i := range v.owners {
			v.owners[i] = byte(i)
		}
	}
	kept := 0
	for i, found := range v.answers[:chunk.Len] {
		chunk.Set(kept, chunk.Sum(i))
		v.owners[kept] = v.owners[i]
		kept += int(found ^ 1)
	}
	v.dropped += chunk.Len - kept
	chunk.Len = kept
}

// answer fills in the whole chunk's answers: 1 for a dropped key, and else its own.
func (v *sieve) answer(all []byte) {
	if v.dropped == 0 {
		copy(all, v.answers[:])
		return
	}
	for i := range all {
		all[i] = 1
	}
	for i, found := range v.answers[:len(all)-v.dropped] {
		all[v.owners[i]] = found
	}
}
