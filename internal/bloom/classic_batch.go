package bloom

import (
	"xtcprob/internal/hashing"
)

// A classic filter takes a chunk in rounds, each of which makes some probes of every key and
// consumes its hash. In a far filter a round is one probe, and prefetches the next.

// fewProbes is the most for which gathering them all beats dropping the keys that miss.
const fewProbes = 8

func (f *Filter) addClassicChunk(hashes, ahead []uint64) {
	if !f.far() {
		f.setRound(hashes, f.probes, false)
		return
	}
	for left := f.probes; left > 0; left-- {
		f.setRound(hashes, 1, left > 1)
	}
	f.prefetch(ahead)
}

// testClassicChunk drops the keys that miss from each round, without a branch to mispredict. Where
// few are likely to drop out, one round costs less.
func (f *Filter) testClassicChunk(hashes, ahead []uint64, found []byte, mostlyHits bool) (hits int) {
	if f.gathers && !f.far() && len(hashes)%8 == 0 && (mostlyHits || f.probes <= fewProbes) {
		return gatherProbes(&f.view, hashes, &found[0])
	}
	var owners [hashing.Chunk]byte
	for i := range hashes {
		owners[i] = byte(i)
	}
	for left := f.probes; left > 0 && len(hashes) > 0; {
		probes := uint32(1)
		if mostlyHits && !f.far() {
			probes = left
		}
		left -= probes
		hashes = hashes[:f.testRound(hashes, probes, left > 0 && f.far(), &owners)]
	}
	f.prefetch(ahead)
	clear(found)
	for _, owner := range owners[:len(hashes)] {
		found[owner] = 1
	}
	return len(hashes)
}

func (f *Filter) setRound(hashes []uint64, probes uint32, prefetch bool) {
	if f.kernels {
		setRound(&f.view, hashes, probes, prefetch)
		return
	}
	words, size := f.words, f.bits
	for range probes {
		for i, h := range hashes {
			set(words, size, h)
			hashes[i] = remix(h, hashing.Golden)
		}
	}
	if prefetch {
		f.prefetch(hashes)
	}
}

// testRound moves the hashes that hit, and their owners, to the front, and counts them.
func (f *Filter) testRound(hashes []uint64, probes uint32, prefetch bool, owners *[hashing.Chunk]byte) int {
	if f.kernels {
		return testRound(&f.view, hashes, probes, prefetch, &owners[0])
	}
	words, size := f.words, f.bits
	for range probes {
		kept := uint64(0)
		for i, h := range hashes {
			hashes[kept], owners[kept] = remix(h, hashing.Golden), owners[i]
			kept += peek(words, size, h) & 1
		}
		hashes = hashes[:kept]
	}
	if prefetch {
		f.prefetch(hashes)
	}
	return len(hashes)
}
