package bloom

import (
	"xtcprob/internal/hashing"
	"xtcprob/internal/simd"
)

// A batch works on a chunk of hashes at a time, so that the cache misses of many keys overlap.

type chunk = [hashing.Chunk]uint64

// prefetchFrom is the size, in bits, below which a filter sits in the nearest caches anyway.
const prefetchFrom = 8 << 20

// batchable is false where keys need atomics or a second hash word, and so go one by one.
func (f *Filter) batchable() bool { return f.flags&Concurrent == 0 && !f.hasher.Kind.Wide() }

// AddBatch inserts every key.
func (f *Filter) AddBatch(keys *hashing.Batch) {
	if !f.batchable() {
		for i := range keys.Len() {
			f.Add(keys.Key(i))
		}
		return
	}
	var buffers [2]chunk
	hashes := f.hasher.Chunk(keys, 0, &buffers[0])
	for at, turn := 0, 1; len(hashes) > 0; turn ^= 1 {
		at += len(hashes)
		ahead := f.hasher.Chunk(keys, at, &buffers[turn])
		if f.flags&Blocked != 0 {
			f.addBlockedChunk(hashes, ahead)
		} else {
			f.addClassicChunk(hashes)
		}
		hashes = ahead
	}
}

// MayContainBatch counts the hits. Unless results is nil, it gets a 1 or 0 for each key.
func (f *Filter) MayContainBatch(keys *hashing.Batch, results []byte) (hits int) {
	if !f.batchable() {
		return f.mayContainEach(keys, results)
	}
	var buffers [2]chunk
	var discarded [hashing.Chunk]byte
	hashes := f.hasher.Chunk(keys, 0, &buffers[0])
	for at, turn := 0, 1; len(hashes) > 0; turn ^= 1 {
		found := discarded[:len(hashes)]
		if results != nil {
			found = results[at:][:len(hashes)]
		}
		at += len(hashes)
		ahead := f.hasher.Chunk(keys, at, &buffers[turn])
		if f.flags&Blocked != 0 {
			hits += f.testBlockedChunk(hashes, ahead, found)
		} else {
			hits += f.testClassicChunk(hashes, found)
		}
		hashes = ahead
	}
	return hits
}

func (f *Filter) mayContainEach(keys *hashing.Batch, results []byte) (hits int) {
	for i := range keys.Len() {
		hit := asByte(f.MayContain(keys.Key(i)))
		hits += int(hit)
		if results != nil {
			results[i] = hit
		}
	}
	return hits
}

func asByte(b bool) byte {
	if b {
		return 1
	}
	return 0
}

func (f *Filter) prefetch(hashes []uint64) {
	if f.bits >= prefetchFrom {
		simd.PrefetchBits(f.words, f.bits, hashes)
	}
}

// addClassicChunk makes one probe of every key, then the next, which also breaks up each key's
// chain of dependent multiplies. It consumes hashes.
func (f *Filter) addClassicChunk(hashes []uint64) {
	words, size := f.words, f.bits
	for range f.probes {
		f.prefetch(hashes)
		for i, h := range hashes {
			word, bit := probe(words, size, h)
			*word |= 1 << bit
			hashes[i] = remix(h, hashing.Golden)
		}
	}
}

// testClassicChunk drops the keys that miss from each round, without a branch to mispredict.
func (f *Filter) testClassicChunk(hashes []uint64, found []byte) (hits int) {
	var owners [hashing.Chunk]byte
	for i := range hashes {
		owners[i] = byte(i)
	}
	for round := uint32(0); round < f.probes && len(hashes) > 0; round++ {
		f.prefetch(hashes)
		hashes = hashes[:f.keepHits(hashes, &owners)]
	}
	clear(found)
	for _, owner := range owners[:len(hashes)] {
		found[owner] = 1
	}
	return len(hashes)
}

func (f *Filter) keepHits(hashes []uint64, owners *[hashing.Chunk]byte) (kept uint64) {
	words, size := f.words, f.bits
	for i, h := range hashes {
		word, bit := probe(words, size, h)
		hashes[kept], owners[kept] = remix(h, hashing.Golden), owners[i]
		kept += *word >> bit & 1
	}
	return kept
}

// toPrefetch gives a kernel a hash to prefetch for each that it handles: the next chunk if that is
// whole, or else, harmlessly, this one.
func (f *Filter) toPrefetch(hashes, ahead []uint64) []uint64 {
	if len(ahead) < len(hashes) {
		f.prefetch(ahead)
		return hashes
	}
	return ahead
}

func (f *Filter) addBlockedChunk(hashes, ahead []uint64) {
	if simd.SetBlocks(f.words, hashes, f.toPrefetch(hashes, ahead)) > 0 {
		return
	}
	f.prefetch(ahead)
	for _, h := range hashes {
		f.addBlocked(hashing.Sum{First: h, Second: hashing.Golden})
	}
}

func (f *Filter) testBlockedChunk(hashes, ahead []uint64, found []byte) int {
	hits, done := simd.TestBlocks(f.words, hashes, f.toPrefetch(hashes, ahead), found)
	if done > 0 {
		return hits
	}
	f.prefetch(ahead)
	for i, h := range hashes {
		found[i] = asByte(f.hasBlocked(hashing.Sum{First: h, Second: hashing.Golden}))
		hits += int(found[i])
	}
	return hits
}
