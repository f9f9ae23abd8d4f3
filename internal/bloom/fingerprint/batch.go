package fingerprint

import (
	"math/bits"

	"xtcprob/internal/hashing"
)

// HasChunk is Has for each hash of a wide chunk. It puts a 1 or 0 for each in found, and counts the
// hits. Meanwhile it prefetches for the chunk ahead, which may be empty.
func (s *Set) HasChunk(chunk, ahead *hashing.Chunk, found []byte) (hits int) {
	return s.run(false, chunk, ahead, found)
}

// AddChunk is to Add what HasChunk is to Has.
func (s *Set) AddChunk(chunk, ahead *hashing.Chunk, found []byte) (hits int) {
	return s.run(true, chunk, ahead, found)
}

func (s *Set) run(adding bool, chunk, ahead *hashing.Chunk, found []byte) (hits int) {
	if ahead.Len == 0 {
		ahead = chunk
	}
	found, left := found[:chunk.Len], uint64(1)<<chunk.Len-1
	switch {
	case !s.kernels || chunk.Len == 0:
		s.warm(chunk)
	case adding:
		hits, left = addSums(&s.parts, chunk, ahead, &found[0])
	default:
		hits, left = hasSums(&s.parts, chunk, ahead, &found[0])
	}
	for ; left != 0; left &= left - 1 {
		i := bits.TrailingZeros64(left)
		if adding {
			found[i] = asByte(s.Add(chunk.Sum(i)))
		} else {
			found[i] = asByte(s.Has(chunk.Sum(i)))
		}
		hits += int(found[i])
	}
	return hits
}

// warm loads the line where each search starts. No load waits for another, so their cache misses
// overlap. The result only keeps the compiler from dropping them.
//
//go:noinline
func (s *Set) warm(chunk *hashing.Chunk) (loaded uint64) {
	for i := range chunk.Len {
		index, value := split(chunk.Sum(i))
		slots := s.parts[index].slots
		loaded |= slots[home(value, len(slots))]
	}
	return loaded
}

func asByte(b bool) byte {
	if b {
		return 1
	}
	return 0
}
