package bloom

import (
	"xtcprob/internal/hashing"
)

// A batch works on a chunk of hashes at a time, so that the cache misses of many keys overlap.

type chunk = [hashing.Chunk]uint64

// farFrom is the size, in bits, from which a filter is unlikely to sit in the nearest caches.
const farFrom = 16 << 20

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
	f.prefetch(hashes)
	for at, turn := 0, 1; len(hashes) > 0; turn ^= 1 {
		at += len(hashes)
		ahead := f.hasher.Chunk(keys, at, &buffers[turn])
		if f.flags&Blocked != 0 {
			f.addBlockedChunk(hashes, ahead)
		} else {
			f.addClassicChunk(hashes, ahead)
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
	f.prefetch(hashes)
	for at, turn := 0, 1; len(hashes) > 0; turn ^= 1 {
		found := discarded[:len(hashes)]
		if results != nil {
			found = results[at:][:len(hashes)]
		}
		mostlyHits := 4*hits > 3*at
		at += len(hashes)
		ahead := f.hasher.Chunk(keys, at, &buffers[turn])
		if f.flags&Blocked != 0 {
			hits += f.testBlockedChunk(hashes, ahead, found)
		} else {
			hits += f.testClassicChunk(hashes, ahead, found, mostlyHits)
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

func (f *Filter) far() bool { return f.bits >= farFrom }

// prefetch starts to load the line that each hash probes next.
func (f *Filter) prefetch(hashes []uint64) {
	if f.far() && len(hashes) > 0 {
		prefetchBits(&f.words[0], f.bits, hashes)
	}
}
