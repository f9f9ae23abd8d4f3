package bloom

import (
	"xtcprob/internal/cpu"
	"xtcprob/internal/hashing"
)

// A classic table that fits in the cache makes all the probes of a key together. A larger one takes
// a chunk in rounds, each of which makes one probe of every key and prefetches the next.

// fewProbes is the most for which gathering them all beats dropping the keys that miss.
const fewProbes = 8

func (t *table) takeClassic(s *step) (hits int) {
	hashes := s.chunk.Firsts()
	cachedKernels := t.path != byGo && !t.outgrowsCache()
	switch {
	case s.action == TestAndAdd && t.path == byGo:
		return t.takeKeyByKey(s)
	case s.action == TestAndAdd:
		// Rounds would let a key see the bits of a later one.
		t.prefetchEveryProbe(s.ahead)
		return testAndAddProbes(t, hashes, &s.found[0])
	case s.action == Add && cachedKernels && len(hashes)%4 == 0:
		addProbes(t, hashes)
	case s.action == Add:
		t.addInRounds(s)
	case cachedKernels && len(hashes)%8 == 0 && cpu.HasFastGathers() && (s.mostlyHits || t.probes <= fewProbes):
		return gatherProbes(t, hashes, &s.found[0])
	case cachedKernels && len(hashes)%4 == 0 && s.mostlyHits:
		return testProbes(t, hashes, &s.found[0])
	default:
		return t.testInRounds(s)
	}
	return 0
}

func (t *table) prefetchEveryProbe(chunk *hashing.Chunk) {
	if !t.outgrowsCache() {
		return
	}
	later := *chunk
	hashes := later.Firsts()
	for range t.probes {
		t.prefetch(hashes)
		for i, h := range hashes {
			hashes[i] = remix(h, chunk.Sum(i).Second)
		}
	}
}

func (t *table) addInRounds(s *step) {
	scratch := s.chunk.Words
	hashes := scratch[:s.chunk.Len]
	for left := t.probes; left > 0; left-- {
		t.addRound(hashes, left > 1 && t.outgrowsCache())
	}
	t.prefetch(s.ahead.Firsts())
}

// addRound makes the next probe of each hash, and leaves the hash ready for the one after that.
func (t *table) addRound(hashes []uint64, prefetch bool) {
	if t.path != byGo {
		addRound(t, hashes, prefetch)
		return
	}
	words, size := t.words, t.bits
	for i, h := range hashes {
		set(words, size, h)
		hashes[i] = remix(h, hashing.Golden)
	}
	if prefetch {
		t.prefetch(hashes)
	}
}

// testInRounds drops the keys that miss from each round, without a branch to mispredict.
func (t *table) testInRounds(s *step) (hits int) {
	scratch := s.chunk.Words
	hashes := scratch[:s.chunk.Len]
	var owners [hashing.ChunkSize]byte
	for i := range hashes {
		owners[i] = byte(i)
	}
	for left := t.probes; left > 0 && len(hashes) > 0; left-- {
		hashes = hashes[:t.testRound(hashes, left > 1 && t.outgrowsCache(), &owners)]
	}
	t.prefetch(s.ahead.Firsts())
	clear(s.found)
	for _, owner := range owners[:len(hashes)] {
		s.found[owner] = 1
	}
	return len(hashes)
}

// testRound moves the hashes that hit, and their owners, to the front, and counts them.
func (t *table) testRound(hashes []uint64, prefetch bool, owners *[hashing.ChunkSize]byte) int {
	if t.path != byGo {
		return testRound(t, hashes, prefetch, &owners[0])
	}
	words, size, kept := t.words, t.bits, uint64(0)
	for i, h := range hashes {
		hashes[kept], owners[kept] = remix(h, hashing.Golden), owners[i]
		kept += peek(words, size, h) & 1
	}
	if prefetch {
		t.prefetch(hashes[:kept])
	}
	return int(kept)
}
