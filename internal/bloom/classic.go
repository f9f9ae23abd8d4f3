package bloom

import (
	"math/bits"
	"sync/atomic"

	"xtcprob/internal/cpu"
	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

// In the classic layout, each probe may fall anywhere in the filter.

const remixMultiplier = 0xd1342543de82ef95

// remix gives the hash of the next probe. Plain double hashing, which only adds, makes small strict
// filters miss their rate hundreds of times over. The multiplier is Steele and Vigna's (2021).
func remix(h, increment uint64) uint64 { return h*remixMultiplier + increment }

// probe scales h to a bit of a filter of the given size. It returns the word and the place in it.
func probe(words []uint64, size, h uint64) (*uint64, uint64) {
	bit, _ := bits.Mul64(h, size)
	return mem.At(words, bit/64), bit % 64
}

func setProbe(words []uint64, size, h uint64) {
	word, bit := probe(words, size, h)
	*word |= 1 << bit
}

// readProbe returns a word whose lowest bit is the probed one.
func readProbe(words []uint64, size, h uint64) uint64 {
	word, bit := probe(words, size, h)
	return *word >> bit
}

func (t *table) addClassic(sum hashing.Sum) {
	words, size, h := t.words, t.bits, sum.First
	for range t.probes {
		setProbe(words, size, h)
		h = remix(h, sum.Second)
	}
}

// hasClassic branches once for four probes. Half the bits of a full filter are set, so a branch on
// one is a coin toss, while four turn away fifteen absent keys in sixteen.
func (t *table) hasClassic(sum hashing.Sum) bool {
	words, size, h := t.words, t.bits, sum.First
	left := t.probes
	for ; left >= 4; left -= 4 {
		all := readProbe(words, size, h)
		h = remix(h, sum.Second)
		all &= readProbe(words, size, h)
		h = remix(h, sum.Second)
		all &= readProbe(words, size, h)
		h = remix(h, sum.Second)
		all &= readProbe(words, size, h)
		h = remix(h, sum.Second)
		if all&1 == 0 {
			return false
		}
	}
	all := uint64(1)
	for ; left > 0; left-- {
		all &= readProbe(words, size, h)
		h = remix(h, sum.Second)
	}
	return all != 0
}

func (t *table) addClassicAtomic(sum hashing.Sum) {
	for i, h := uint32(0), sum.First; i < t.probes; i, h = i+1, remix(h, sum.Second) {
		word, bit := probe(t.words, t.bits, h)
		setAtomic(word, 1<<bit)
	}
}

func (t *table) hasClassicAtomic(sum hashing.Sum) bool {
	for i, h := uint32(0), sum.First; i < t.probes; i, h = i+1, remix(h, sum.Second) {
		if word, bit := probe(t.words, t.bits, h); atomic.LoadUint64(word)>>bit&1 == 0 {
			return false
		}
	}
	return true
}

// A classic table that fits in the cache makes all the probes of a key together. A larger one takes
// a chunk in rounds, each of which makes one probe of every key and prefetches the next.

func (t *table) runClassic(work *task) (hits int) {
	hashes := work.chunk.Firsts()
	cachedKernels := t.usesKernels() && !t.outgrowsCache()
	switch {
	case work.action == TestAndAdd && !t.usesKernels():
		return t.runKeyByKey(work)
	case work.action == TestAndAdd:
		// Rounds would let a key see the bits of a later one.
		t.prefetchEveryProbe(work.ahead)
		return testAndAddProbes(t, hashes, &work.found[0])
	case work.action == Add && cachedKernels && len(hashes)%4 == 0:
		addProbes(t, hashes)
	case work.action == Add:
		t.addInRounds(work)
	case cachedKernels && len(hashes)%8 == 0 && t.gathersPay(work):
		return gatherProbes(t, hashes, &work.found[0])
	case cachedKernels && len(hashes)%4 == 0 && work.mostlyHits():
		return testProbes(t, hashes, &work.found[0])
	default:
		return t.testInRounds(work)
	}
	return 0
}

// gathersPay reports whether gathering every probe beats dropping the keys that miss.
func (t *table) gathersPay(work *task) bool {
	const fewProbes = 8
	return cpu.HasFastGathers() && (work.mostlyHits() || t.probes <= fewProbes && !work.mostlyMisses())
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

func (t *table) addInRounds(work *task) {
	scratch := work.chunk.Words
	hashes := scratch[:work.chunk.Len]
	for left := t.probes; left > 0; left-- {
		t.addRound(hashes, left > 1 && t.outgrowsCache())
	}
	t.prefetch(work.ahead.Firsts())
}

// addRound makes the next probe of each hash, and leaves the hash ready for the one after that.
func (t *table) addRound(hashes []uint64, prefetch bool) {
	if t.usesKernels() {
		addRound(t, hashes, prefetch)
		return
	}
	words, size := t.words, t.bits
	for i, h := range hashes {
		setProbe(words, size, h)
		hashes[i] = remix(h, hashing.Golden)
	}
	if prefetch {
		t.prefetch(hashes)
	}
}

type chunkWords = [hashing.ChunkSize]uint64

// testInRounds drops the keys that miss from each round, without a branch to mispredict. In a
// cached table the rounds get longer, since few keys are left and each round has a fixed cost.
func (t *table) testInRounds(work *task) (hits int) {
	var scratch chunkWords
	from, keys := &work.chunk.Words, ^uint64(0)>>(64-uint(work.chunk.Len))
	done := uint32(0)
	if t.usesKernels() && !t.outgrowsCache() && t.probes >= 2 {
		from, keys, done = &scratch, testFirstTwo(t, work.chunk.Firsts(), &scratch), 2
	}
	for ; done < t.probes && keys != 0; from = &scratch {
		probes := uint32(1)
		if !t.outgrowsCache() {
			probes = min(max(2, done), t.probes-done)
		}
		done += probes
		keys = t.testRound(from, &scratch, keys, probes, done < t.probes && t.outgrowsCache())
	}
	t.prefetch(work.ahead.Firsts())
	clear(work.found)
	for ; keys != 0; keys &= keys - 1 {
		work.found[bits.TrailingZeros64(keys)] = 1
		hits++
	}
	return hits
}

// testRound makes the next probes of the keys in a bit mask, and returns those that only hit. It
// takes each key's hash from `from`, and leaves it in `to`, ready for the probe after those.
func (t *table) testRound(from, to *chunkWords, keys uint64, probes uint32, prefetch bool) (hit uint64) {
	if t.usesKernels() {
		return testRound(t, from, to, keys, probes, prefetch)
	}
	words, size := t.words, t.bits
	for ; keys != 0; keys &= keys - 1 {
		i := bits.TrailingZeros64(keys)
		h, all := from[i], uint64(1)
		for range probes {
			all &= readProbe(words, size, h)
			h = remix(h, hashing.Golden)
		}
		to[i], hit = h, hit|all<<i
	}
	for keys = hit; prefetch && keys != 0; keys &= keys - 1 {
		t.prefetch(to[bits.TrailingZeros64(keys):][:1])
	}
	return hit
}
