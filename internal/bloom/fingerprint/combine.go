package fingerprint

import (
	"encoding/binary"

	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

// Values come out of a part nearly sorted, and would pile up at one end of a table that grew as they
// came. So these operations first count the result, and make all its room. That also lets them fail
// with nothing changed.
//
// Stored bytes can hold values that crowd into one long run of slots, and a search for each would
// take quadratic time. So a part that proves to be crowded is combined from sorted lists.

// A walk reads the fingerprints of one part as chunks of hashes.
type walk struct {
	index       uint8
	part        *part
	slots       []uint64 // those that are left
	chunk, none hashing.Chunk
	found       [hashing.ChunkSize]byte
}

func (w *walk) start(s *Set, index int) {
	w.index, w.part, w.slots, w.chunk.Wide = uint8(index), &s.parts[index], s.parts[index].slots, true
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

// crowds reports whether the chunk comes from a crowded run, or leads to one in other. Its last
// value speaks for the rest, since they come nearly in order.
func (w *walk) crowds(other *part) bool {
	_, value := split(w.chunk.Sum(w.chunk.Len - 1))
	return w.part.crowdedAt(value) || other.crowdedAt(value)
}

// crowdedLines is a run of full lines that random values make about once in a billion searches.
const crowdedLines = 128

func (p *part) crowdedAt(value uint64) bool {
	lastOfLine := home(value, len(p.slots)) + lineSlots - 1
	for line := range uint64(crowdedLines) {
		if p.slots[(lastOfLine+line*lineSlots)&uint64(len(p.slots)-1)] == 0 {
			return false
		}
	}
	return true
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

// mostIn bounds the fingerprints in one part of s that other has, or may have.
func (s *Set) mostIn(other *Set, index int, w *walk) (count uint64) {
	for w.start(s, index); w.next(); {
		if w.crowds(&other.parts[index]) {
			return uint64(w.part.count)
		}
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
		if w.crowds(p) {
			return s.reserve(index, most)
		}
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
				if w.crowds(p) && p.combineSorted(p, w.part, true, s.self.Allocator()) {
					break
				}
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
		if !both.reserve(index, listed.mostIn(asked, index, &w)) {
			both.Free()
			return nil
		}
		p, theirs := &both.parts[index], &asked.parts[index]
		for w.start(listed, index); w.next(); {
			if (w.crowds(p) || w.crowds(theirs)) && p.intersectSorted(w.part, theirs, s.self.Allocator()) {
				break
			}
			w.keepFound(asked)
			both.AddChunk(&w.chunk, &w.none, w.found[:])
		}
		p.markFullIf(listed.parts[index].full())
	}
	return both
}

func (p *part) intersectSorted(listed, asked *part, allocator mem.Allocator) bool {
	if asked.full() {
		asked = listed // It may have any value.
	}
	return p.combineSorted(listed, asked, false, allocator)
}

// combineSorted gives p, which has room for them, just the values of a or b, or else of both. It
// reports false if there is no memory for the lists. Searches then give the same result, slowly.
//
//go:noinline
func (p *part) combineSorted(a, b *part, union bool, allocator mem.Allocator) bool {
	scratch, ok := allocator.Alloc(8 * (uint64(a.count) + uint64(b.count)))
	if !ok {
		return false
	}
	inA, inB := scratch.Bytes()[:8*int(a.count)], scratch.Bytes()[8*int(a.count):]
	a.writeSorted(inA, 0)
	b.writeSorted(inB, 0)
	clear(p.slots)
	p.count = 0
	for at := uint64(0); len(inA)+len(inB) > 0; {
		ofA, ofB := firstOrZero(inA), firstOrZero(inB)
		value := min(ofA-1, ofB-1) + 1 // the smaller, unless that is 0
		if ofA == value {
			inA = inA[8:]
		}
		if ofB == value {
			inB = inB[8:]
		}
		if union || ofA == ofB {
			at = p.addLargest(value, at)
		}
	}
	scratch.Free()
	return true
}

func firstOrZero(list []byte) uint64 {
	if len(list) == 0 {
		return 0
	}
	return binary.LittleEndian.Uint64(list)
}

func (p *part) markFullIf(full bool) {
	if full {
		p.limit = 0
	}
}
