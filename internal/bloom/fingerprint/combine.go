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
	const capacity = hashing.ChunkSize / 2
	n, index, slots := 0, w.index, w.slots
	for ; len(slots) > 0 && uint(n) < capacity; slots = slots[1:] {
		sum := join(index, slots[0])
		w.chunk.Words[n], w.chunk.Words[capacity+n] = sum.First, sum.Second
		n += int(asByte(slots[0] != 0))
	}
	w.chunk.Len, w.slots = n, slots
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
	for w.start(s, index); w.next(); {
		count += uint64(other.HasChunk(&w.chunk, &w.none, w.found[:]))
	}
	return count
}

// reserveUnion makes room in one part for the fingerprints of src. It counts the new ones only until
// there is room even if all the rest are new.
func (s *Set) reserveUnion(src *Set, index int, w *walk) bool {
	p := &s.parts[index]
	least, most := uint64(p.count), uint64(p.count)+uint64(src.parts[index].count)
	if p.count == 0 {
		return s.reserve(index, most)
	}
	for w.start(src, index); most > uint64(usualLimit(len(p.slots))) && w.next(); {
		hits := s.HasChunk(&w.chunk, &w.none, w.found[:])
		least, most = least+uint64(w.chunk.Len-hits), most-uint64(hits)
		if hits < w.chunk.Len && !s.reserve(index, least) {
			return false
		}
	}
	return true
}

// Merge adds the fingerprints of src. It reports false for want of memory.
func (s *Set) Merge(src *Set) bool {
	var w walk
	for index := range s.parts {
		if !s.reserveUnion(src, index, &w) {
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
