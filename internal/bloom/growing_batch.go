package bloom

import "xtcprob/internal/hashing"

// takeGrowing passes one chunk of hashes to each stage. Unlike a table, it uses up the chunk.
//
//go:noinline
func (f *Filter) takeGrowing(s *step) (hits int) {
	switch {
	case s.action == Test:
		return testStages(&f.stage, s)
	case f.room() < uint64(s.chunk.Len):
		hits = f.addAcrossGrowth(s)
	default:
		hits = f.addToNewest(s, testStages(f.older, s))
		f.added += uint64(len(s.found) - hits)
	}
	if s.action == Add {
		return 0
	}
	return hits
}

// testStages looks the chunk up in the stages from newest on, of which there may be none.
func testStages(newest *stage, s *step) (hits int) {
	var answers [hashing.ChunkSize]byte
	each := step{action: Test, chunk: s.chunk, ahead: s.ahead, found: answers[:len(s.found)]}
	clear(s.found)
	for ; newest != nil && hits < len(s.found); newest = newest.older {
		if newest.take(&each) > 0 {
			hits = uniteAnswers(s.found, each.found)
		}
	}
	return hits
}

func uniteAnswers(found, more []byte) (hits int) {
	for i, answer := range more[:len(found)] {
		found[i] |= answer
		hits += int(found[i])
	}
	return hits
}

// addToNewest tests and adds the keys that the older stages did not find, and returns all the hits.
func (f *Filter) addToNewest(s *step, olderHits int) (hits int) {
	rest := step{action: TestAndAdd, chunk: s.chunk, ahead: s.ahead, found: s.found}
	if olderHits == 0 {
		return f.table.take(&rest)
	}
	var owners, answers [hashing.ChunkSize]byte
	kept := 0
	for i, found := range s.found {
		s.chunk.Set(kept, s.chunk.Sum(i))
		owners[kept] = byte(i)
		kept += int(found ^ 1)
	}
	s.chunk.Len, rest.found = kept, answers[:kept]
	hits = olderHits + f.table.take(&rest)
	for i, answer := range rest.found {
		s.found[owners[i]] = answer
	}
	return hits
}

// addAcrossGrowth adds the new keys one by one, since a stage may be due at any of them.
func (f *Filter) addAcrossGrowth(s *step) (hits int) {
	hits = testStages(&f.stage, s)
	for i, found := range s.found {
		if found == 0 && f.testAndGrow(s.chunk.Sum(i)) {
			s.found[i] = 1
			hits++
		}
	}
	return hits
}
