package fingerprint

import "xtcprob/internal/hashing"

// Values come out of a part nearly sorted, and would pile up at one end of a table that grew as they
// came. So these operations first count the result, and make all its room. That also lets them fail
// with nothing changed.

// A walk reads the fingerprints of one part as chunks of hashes.
type walk struct {
	index       uint8
	slots       []uint64 // those that are left
	chunk, none hashing.Chunk
	found       [hashing.ChunkSize]byte
}

func (w *walk) start(s *Set, index int) {
	w.index, w.slots, w.chunk.Wide = uint8(index), s.parts[index].slots, true
}

func (w *walk) next() bool {
	n, used := 0, 0
	for ; used < len(w.slots) && n < w.chunk.Capacity(); used++ {
		w.chunk.Set(n, join(w.index, w.slots[used]))
		n += int(asByte(w.slots[used] != 0))
	}
	w.chunk.Len, w.slots = n, w.slots[used:]
	return n > 0
}

// keepFound drops from the chunk the hashes that s does not have.
func (w *walk) keepFound(s *Set) {
	s.HasChunk(&w.chunk, &w.none, w.found[:])
	n := 0
	for i, found := range w.found[:w.chunk.Len] {
		w.chunk.Set(n, w.chunk.Sum(i))
		n += int(found)
	}
	w.chunk.Len = n
}

// countIn counts the fingerprints in one part of s that other has, or may have.
func (s *Set) countIn(other *Set, index int, w *walk) (count uint64) {
	if p := &other.parts[index]; p.count == 0 && !p.full() {
		return 0
	}
	for w.start(s, index); w.next(); {
		count += uint64(other.HasChunk(&w.chunk, &w.none, w.found[:]))
	}
	return count
}

// Merge adds the fingerprints of src. It reports false for want of memory.
func (s *Set) Merge(src *Set) bool {
	var w walk
	for index := range s.parts {
		fresh := uint64(src.parts[index].count) - src.countIn(s, index, &w)
		if fresh > 0 && !s.reserve(index, uint64(s.parts[index].count)+fresh) {
			return false
		}
	}
	for index := range s.parts {
		if p := &s.parts[index]; !p.full() {
			for w.start(src, index); w.next(); {
				s.AddChunk(&w.chunk, &w.none, w.found[:])
			}
			p.markFullIf(src.parts[index].full())
		}
	}
	return true
}

// Intersection makes a set of the fingerprints that both may have, or returns nil for want of memory.
func (s *Set) Intersection(other *Set) *Set {
	both := New(s.self.Allocator(), 0)
	if both == nil {
		return nil
	}
	var w walk
	for index := range s.parts {
		// A full part does not list all its keys, so it can only be the one that is asked.
		listed, asked := s, other
		if s.parts[index].full() {
			listed, asked = other, s
		}
		if !both.reserve(index, listed.countIn(asked, index, &w)) {
			both.Free()
			return nil
		}
		for w.start(listed, index); w.next(); {
			w.keepFound(asked)
			both.AddChunk(&w.chunk, &w.none, w.found[:])
		}
		both.parts[index].markFullIf(listed.parts[index].full())
	}
	return both
}

func (p *part) markFullIf(full bool) {
	if full {
		p.limit = 0
	}
}
