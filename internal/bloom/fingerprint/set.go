// Package fingerprint is a growing set of 72-bit fingerprints of keys.
//
// Eight bits of a fingerprint choose one of 256 parts, and that part holds the other 64, its value.
// A part is a hash table with linear probing, in which every search starts on a cache line. A
// value's top bits choose that line, so a part is nearly sorted. Growing, merging and storing
// therefore run through memory in order.
package fingerprint

import (
	"math/bits"

	"xtcprob/internal/cpu"
	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

const (
	partCount = 256
	lineSlots = mem.CacheLine / 8

	// scrambler is odd, and is used by none of the hashes.
	scrambler = 0xda942042e4dd58b5
)

// split makes the fingerprint of a hash, and is part of the stored format. It keeps no bits of the
// hash as they are, since keys may come sorted or sharded by those. No value is 0, which marks an
// empty slot. Sums that differ only in First, as those of integers do, never have one fingerprint.
func split(sum hashing.Sum) (index uint8, value uint64) {
	scrambled := bits.RotateLeft64(sum.First*scrambler, 8)
	return uint8(scrambled), max(scrambled+sum.Second, 1)
}

// join returns one of the Sums that have that fingerprint.
func join(index uint8, value uint64) hashing.Sum {
	const inverse = 157 // of scrambler, modulo 256
	return hashing.Sum{First: uint64(index*inverse) << 56, Second: value - uint64(index)}
}

// A part always has an empty slot, which ends every search. The kernels rely on its size.
type part struct {
	slots []uint64 // a power of two
	count uint32
	// limit is the count at which a new value must ask for memory. It is 0 if the part is full: it
	// has had to leave out a value, and so answers "maybe" to every lookup.
	limit uint32
}

func (p *part) full() bool { return p.limit == 0 }

// home is the slot where the search for a value starts.
func home(value uint64, slots int) uint64 {
	slot, _ := bits.Mul64(value, uint64(slots))
	return slot &^ (lineSlots - 1)
}

// find returns the slot that holds the value, or else the empty one that would.
func (p *part) find(value uint64) *uint64 {
	for at := home(value, len(p.slots)); ; at++ {
		if slot := mem.At(p.slots, at&uint64(len(p.slots)-1)); *slot == value || *slot == 0 {
			return slot
		}
	}
}

// A Set lasts from New until Free.
type Set struct {
	parts [partCount]part
	// blocks has the memory of neighbouring parts, at the index of the first of them.
	blocks   [partCount]mem.Block
	self     mem.Block
	smallest []uint64 // the first slots of every part, which lie in self
	kernels  bool
	// A part with fewer than hintedSlots lies in smallest or in early, and its block is waiting.
	hintedSlots int
	early       mem.Block
	// Shortages counts the adds that needed memory and did not get it.
	Shortages uint64
}

// New makes an empty set with room for about that many keys, or returns nil for want of memory.
func New(allocator mem.Allocator, keys uint64) *Set {
	s, smallest, block := mem.New[Set](allocator, partCount*fewestSlots*8)
	if s == nil {
		return nil
	}
	s.self, s.smallest, s.kernels = block, mem.Words(smallest), hasKernels && cpu.HasKernels()
	s.Clear()
	if !s.takeHint(keys) {
		s.Free()
		return nil
	}
	return s
}

// Clear empties the set, and releases all the memory that it has grown by.
func (s *Set) Clear() {
	s.releaseBlocks()
	clear(s.smallest)
	s.startIn(s.smallest, fewestSlots)
}

// startIn gives each part that many of the empty slots.
func (s *Set) startIn(slots []uint64, each int) {
	for index := range s.parts {
		s.parts[index] = part{slots: slots[index*each:][:each], limit: usualLimit(each)}
	}
}

// Free releases the set.
func (s *Set) Free() {
	s.releaseBlocks()
	s.self.Free()
}

func (s *Set) releaseBlocks() {
	for index := range s.blocks {
		s.blocks[index].Free()
		s.blocks[index] = mem.Block{}
	}
	s.early.Free()
	s.early, s.hintedSlots = mem.Block{}, 0
}

// Has is false only for a hash that was never added.
func (s *Set) Has(sum hashing.Sum) bool {
	index, value := split(sum)
	p := &s.parts[index]
	return *p.find(value) != 0 || p.full()
}

// Add inserts a hash, and reports whether its fingerprint was there. Unlike Has, it gives a full part
// no benefit of the doubt, since callers drop the keys that it reports.
func (s *Set) Add(sum hashing.Sum) bool {
	index, value := split(sum)
	p := &s.parts[index]
	slot := p.find(value)
	switch {
	case *slot != 0:
		return true
	case p.full():
		s.Shortages++
		return false
	case p.count == p.limit:
		s.makeRoom(int(index))
		if p.full() {
			return false
		}
		slot = p.find(value)
	}
	*slot = value
	p.count++
	return false
}

// Count is the number of fingerprints.
func (s *Set) Count() (count uint64) {
	for index := range s.parts {
		count += uint64(s.parts[index].count)
	}
	return count
}

// Rate is the chance that Has is true for a hash that was never added.
func (s *Set) Rate() float64 {
	var full, count uint64
	for index := range s.parts {
		if p := &s.parts[index]; p.full() {
			full++
		} else {
			count += uint64(p.count)
		}
	}
	return (float64(full) + float64(float64(count)*0x1p-64)) / partCount
}

// Size returns the slots that the set has, and all the bytes that it holds.
func (s *Set) Size() (slots, bytes uint64) {
	for index := range s.parts {
		slots += uint64(max(len(s.parts[index].slots), s.hintedSlots))
		bytes += s.blocks[index].Size()
	}
	return slots, bytes + s.self.Size() + s.early.Size()
}
