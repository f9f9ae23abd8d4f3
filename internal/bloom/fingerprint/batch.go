package fingerprint

import "xtcprob/internal/hashing"

// HasChunk is Has for each hash of a wide chunk. It puts a 1 or 0 for each in found, and counts the
// hits. Meanwhile it prefetches for the chunk ahead, which may be empty.
func (s *Set) HasChunk(chunk, ahead *hashing.Chunk, found []byte) (hits int) {
	if found = found[:chunk.Len]; s.kernels && chunk.Len > 0 {
		return hasSums(&s.parts, chunk, orElse(ahead, chunk), &found[0])
	}
	s.warm(chunk)
	for i := range found {
		found[i] = asByte(s.Has(chunk.Sum(i)))
		hits += int(found[i])
	}
	return hits
}

// AddChunk is to Add what HasChunk is to Has.
func (s *Set) AddChunk(chunk, ahead *hashing.Chunk, found []byte) (hits int) {
	if found = found[:chunk.Len]; !s.kernels {
		s.warm(chunk)
	}
	for i := 0; i < len(found); i++ {
		if s.kernels {
			stop, more := addSums(&s.parts, chunk, orElse(ahead, chunk), &found[0], i)
			if i, hits = stop, hits+more; i == len(found) {
				break
			}
		}
		found[i] = asByte(s.Add(chunk.Sum(i)))
		hits += int(found[i])
	}
	return hits
}

func orElse(ahead, chunk *hashing.Chunk) *hashing.Chunk {
	if ahead.Len == 0 {
		return chunk
	}
	return ahead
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
