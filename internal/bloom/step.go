package bloom

import "xtcprob/internal/hashing"

// A step is one chunk of a batch. Working on many keys at once lets their cache misses overlap.
type step struct {
	action Action
	chunk  *hashing.Chunk // is left as it is
	ahead  *hashing.Chunk // comes next, and is prefetched; may be empty
	found  []byte         // gets a 1 or 0 for each key of the chunk, unless the action is Add
	// mostlyHits is a guess, which chooses between two ways to the same answers.
	mostlyHits bool
}

// take does the step, and counts the hits.
func (t *table) take(s *step) (hits int) {
	switch {
	case s.chunk.Len == 0:
		return 0
	case s.chunk.Wide || t.path == byGoAtomically || t.path == byKernelsAndAtomicAdds && s.action != Test:
		return t.takeKeyByKey(s)
	case t.blocked:
		return t.takeBlocked(s)
	}
	return t.takeClassic(s)
}

// takeKeyByKey serves every table and hash, and defines what the faster ways must do.
func (t *table) takeKeyByKey(s *step) (hits int) {
	if t.blocked || s.action == Test && !s.mostlyHits {
		t.prefetch(s.ahead.Firsts())
	} else {
		t.prefetchEveryProbe(s.ahead)
	}
	for i := range s.found {
		switch sum := s.chunk.Sum(i); s.action {
		case Add:
			t.add(sum)
			continue
		case Test:
			s.found[i] = asByte(t.has(sum))
		case TestAndAdd:
			s.found[i] = asByte(t.testAndAdd(sum))
		}
		hits += int(s.found[i])
	}
	return hits
}

func asByte(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// cachedBits is the size from which a table is unlikely to sit in the CPU's nearest caches.
const cachedBits = 16 << 20

func (t *table) outgrowsCache() bool { return t.bits >= cachedBits }

// prefetch starts to load the line that each hash probes next.
func (t *table) prefetch(hashes []uint64) {
	if t.outgrowsCache() && len(hashes) > 0 {
		prefetchBits(&t.words[0], t.bits, hashes)
	}
}
