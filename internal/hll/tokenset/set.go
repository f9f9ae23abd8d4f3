// Package tokenset is where a sketch keeps its tokens. A token is any
// 32-bit value but 0. The package allocates nothing: a set lives in memory that it is given.
//
// A set of up to 8 tokens is a list. A larger one is a hash table.
//
// The table is made of buckets of 16 slots, which a kernel compares at once. A token takes any
// free slot of its home bucket or, if that is full, of the next one that is not. At most four
// fifths of the slots are used, so most searches end in their first bucket.
package tokenset

import (
	"math/bits"
	"slices"

	"xtcprob/internal/cpu"
	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

const (
	bucketSlots = 16
	bucketBytes = 4 * bucketSlots

	// bucketBits bounds the number of buckets, and so a set holds at most 2^16 tokens.
	bucketBits = 13
	// Any odd numbers with well-mixed bits would do.
	firstMultiplier, secondMultiplier = 0x7f4a7c15, 0x1ce4e5b9

	// LeastCapacity is that of the shortest list.
	LeastCapacity = 4
	longestList   = 8

	// alignFrom is the capacity from which it pays to put each bucket in one cache line.
	alignFrom = 1024
	// kernelStep is the most tokens that a kernel takes at once.
	kernelStep = 64
)

// A Set is a view of distinct tokens. Its owner keeps the memory, the Len and the Shape.
type Set struct {
	start mem.Pointer // to slots, which are 0 when free
	size  uint32
	shape Shape
}

// A Shape is how the tokens lie in their memory. A new set needs only a Capacity, and zeroed Space for it.
type Shape struct {
	Capacity uint32
	// salt comes from the addresses of this process, in Move. So a stored sketch, however it was made,
	// cannot choose tokens that crowd into a few buckets. A set that never moves should be small.
	salt uint32
}

// CapacityFor is the capacity that a set grows to for n tokens. From 64 on, it doubles.
func CapacityFor(n int) int {
	switch {
	case n <= longestList:
		return longestList
	case n <= 25:
		return 25 // two buckets
	}
	return 1 << bits.Len(uint(max(n, 64)-1))
}

// Space is the number of bytes for a set of that capacity.
func Space(capacity int) int {
	switch {
	case capacity <= longestList:
		return 4 * capacity
	case capacity < alignFrom:
		return bucketsFor(uint32(capacity)) * bucketBytes
	}
	return bucketsFor(uint32(capacity))*bucketBytes + mem.CacheLine - 4
}

func bucketsFor(capacity uint32) int { return int((5*capacity + bucketBytes - 1) / bucketBytes) }

// At returns the set whose memory starts there.
func At(memory mem.Pointer, size uint32, shape Shape) Set {
	if shape.Capacity >= alignFrom {
		memory = memory.NextLine()
	}
	return Set{memory, size, shape}
}

// Len is the number of tokens.
func (s *Set) Len() int { return int(s.size) }

// Room is the number of new tokens that the set can take.
func (s *Set) Room() int { return int(s.shape.Capacity - s.size) }

// Shape can change in Move and InsertAll.
func (s *Set) Shape() Shape { return s.shape }

func (s *Set) isList() bool { return s.shape.Capacity <= longestList }
func (s *Set) buckets() int { return bucketsFor(s.shape.Capacity) }

func (s *Set) list() []uint32 { return mem.Slice[uint32](s.start, s.Len()) }

// Slots returns the tokens of a table, with zeros among them.
func (s *Set) Slots() []uint32 { return mem.Slice[uint32](s.start, s.buckets()*bucketSlots) }

func (s *Set) usesKernels() bool { return hasKernels && !s.isList() && cpu.HasKernels() }

// Move puts the set in the zeroed Space for a larger capacity, and spoils the memory that it was in.
// The owner's address goes into the salt, since sets that grow in turn often get the same memory, and
// merging large tables that have one salt is slow.
func (s *Set) Move(memory []byte, capacity int, owner mem.Pointer) {
	old := *s
	addresses := mem.Address(memory) + mem.Address(mem.Slice[byte](owner, 1))<<12 ^ bits.RotateLeft64(mem.StackAddress(), 24)
	*s = At(mem.PointerTo(&memory[0]), 0, Shape{uint32(capacity), uint32(addresses * hashing.Golden >> 32)})
	switch {
	case s.isList():
		s.size = old.size
		copy(s.list(), old.list())
	case old.isList(): // It is shorter than a bucket, so each token can keep its place in its home.
		s.size = old.size
		for i, token := range old.list() {
			s.Slots()[s.home(token)*bucketSlots+i] = token
		}
	case old.usesKernels() && s.buckets() == 2*old.buckets():
		s.shape.salt = old.shape.salt
		strays := old.Slots()[:split(s, old.Slots())]
		s.size = old.size - uint32(len(strays))
		s.Insert(strays)
	default:
		s.InsertAll(old.Tokens())
	}
}

// home is the bucket at which the search for a token starts. When the table doubles, the tokens of
// bucket b divide between 2b and 2b + 1.
func (s *Set) home(token uint32) int {
	mixed := token ^ s.shape.salt
	// A product carries bits only upward, so tokens that differ in their top bits need this shift.
	mixed = (mixed ^ mixed>>16) * firstMultiplier
	mixed = (mixed ^ mixed>>16) * secondMultiplier
	return int(mixed >> bucketBits * uint32(s.buckets()) >> (32 - bucketBits))
}

// FirstSlot is where the search for a token starts.
func (s *Set) FirstSlot(token uint32) *uint32 {
	if s.isList() {
		return mem.As[uint32](s.start)
	}
	return &s.Slots()[s.home(token)*bucketSlots]
}

// find returns the slot of a table that holds the token, or else the free one where it belongs.
func (s *Set) find(token uint32) *uint32 {
	slots := s.Slots()
	for at := s.home(token) * bucketSlots; ; at = (at + bucketSlots) % len(slots) {
		bucket := slots[at:][:bucketSlots]
		if i := slices.Index(bucket, token); i >= 0 {
			return &bucket[i]
		}
		if i := slices.Index(bucket, 0); i >= 0 {
			return &bucket[i]
		}
	}
}

// listLacks reads the whole list, since a branch at each token would be mispredicted.
func (s *Set) listLacks(token uint32) bool {
	least := uint32(1)
	for _, listed := range s.list() {
		least = min(least, listed^token)
	}
	return least != 0
}

// InsertOne adds a token. It reports false if the token is new and there is no room for it.
func (s *Set) InsertOne(token uint32) bool {
	var slot *uint32
	switch {
	case s.isList():
		if !s.listLacks(token) {
			return true
		}
		if s.Room() == 0 {
			return false
		}
		slot = mem.At(s.list(), uint64(s.size))
	case hasKernels && cpu.HasKernels():
		return insertOne(s, token)
	default:
		slot = s.find(token)
		if *slot != 0 || s.Room() == 0 {
			return *slot != 0
		}
	}
	*slot = token
	s.size++
	return true
}

// Insert adds tokens until it meets a new one for which there is no room, and returns how many
// came before that. They may repeat.
func (s *Set) Insert(tokens []uint32) (done int) {
	if !s.usesKernels() {
		for done < len(tokens) && s.InsertOne(tokens[done]) {
			done++
		}
		return done
	}
	for done < len(tokens) {
		step := min(len(tokens)-done, kernelStep)
		inserted := insert(s, tokens[done:][:step])
		done += inserted
		if inserted < step {
			break
		}
	}
	return done
}

// InsertAll adds tokens for which the set has room.
func (s *Set) InsertAll(tokens Cursor) {
	switch twins := !s.isList() && tokens.hasGaps() && len(tokens.slots) == len(s.Slots()); {
	case twins && s.size == 0:
		s.size, s.shape.salt = uint32(tokens.Len()), tokens.salt
		copy(s.Slots(), tokens.slots)
	case twins && s.shape.salt == tokens.salt && tokens.Len() <= MaxShortList && s.usesKernels():
		s.mergeTwin(tokens.slots)
	case tokens.hasGaps():
		var buffer Buffer
		for tokens.More() {
			s.Insert(tokens.Next(&buffer))
		}
	default:
		s.Insert(tokens.slots)
	}
}

//go:noinline // to keep the list out of its caller's frame
func (s *Set) mergeTwin(slots []uint32) {
	var rest [MaxShortList]uint32
	s.Insert(rest[:mergeBuckets(s, &slots[0], &rest)])
}

// CountMissing counts the tokens that the set lacks.
func (s *Set) CountMissing(tokens Cursor) int {
	if s.size == 0 {
		return tokens.Len()
	}
	return s.countEach(tokens)
}

func (s *Set) countEach(tokens Cursor) (missing int) {
	var buffer Buffer
	for tokens.More() {
		some := tokens.Next(&buffer)
		if s.usesKernels() && len(some) > 0 {
			missing += countMissing(s, some)
			continue
		}
		for _, token := range some {
			if s.lacks(token) {
				missing++
			}
		}
	}
	return missing
}

func (s *Set) lacks(token uint32) bool {
	if s.isList() {
		return s.listLacks(token)
	}
	return *s.find(token) == 0
}
