// Package tokenset is where a sketch keeps its tokens. A token is any
// 32-bit value but 0. The package allocates nothing: a set lives in memory that it is given.
//
// A set of up to 16 tokens is a list. A larger one is a hash table.
//
// The table is made of buckets of 16 slots, which a kernel compares at once. A token takes any
// free slot of its home bucket or, if that is full, of the next one that is not. At most four
// fifths of the slots are used, so most searches end in their first bucket.
package tokenset

import (
	"math/bits"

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

	// alignFrom is the size of table from which it pays to put each bucket in one cache line.
	alignFrom = 4096
	// kernelStep is the most tokens that a kernel takes at once.
	kernelStep = 64
)

// A Set is a view of distinct tokens. Its owner keeps only the memory, the Len and the Salt.
type Set struct {
	slots []uint32 // 0 when free
	// salt comes from the addresses of this process. So a stored sketch, however it was made, cannot
	// choose tokens that crowd into a few buckets.
	salt           uint32
	size, capacity int32
}

// Capacity is the most tokens that fit in the Space for n. It doubles as a set grows.
func Capacity(n int) int { return 1 << (bits.Len32(uint32(max(n, LeastCapacity)-1)) & 31) }

// Space is the number of bytes for a set of n tokens.
func Space(n int) int {
	capacity := Capacity(n)
	if capacity <= bucketSlots {
		return 4 * capacity
	}
	size := (5*capacity + bucketBytes - 1) &^ (bucketBytes - 1)
	if size >= alignFrom {
		size += mem.CacheLine - 4
	}
	return size
}

// SaltFor is a salt for a new table in that memory.
func SaltFor(memory []byte) uint32 {
	return uint32((mem.Address(memory) ^ bits.RotateLeft64(mem.StackAddress(), 24)) * hashing.Golden >> 32)
}

// Open points the set at its memory, which starts as zeros. That is either the Space for the
// capacity, or whole buckets with a fifth of their slots to spare.
func (s *Set) Open(memory []byte, size, capacity int, salt uint32) {
	if len(memory) >= alignFrom {
		memory = memory[-mem.Address(memory)%mem.CacheLine:][:len(memory)&^(bucketBytes-1)]
	}
	s.slots, s.salt, s.size, s.capacity = mem.Slice[uint32](mem.PointerTo(&memory[0]), len(memory)/4), salt, int32(size), int32(capacity)
}

// Move puts the set in larger, zeroed memory, and spoils the memory that it was in.
func (s *Set) Move(memory []byte, capacity int) {
	old := *s
	s.Open(memory, old.Len(), capacity, old.salt)
	switch {
	case s.IsList():
		copy(s.slots, old.slots)
	case hasKernels && s.buckets() == 2*old.buckets() && cpu.HasKernels():
		strays := old.slots[:split(s, old.slots)]
		s.size -= int32(len(strays))
		s.Insert(strays)
	default:
		s.size, s.salt = 0, SaltFor(memory)
		s.InsertAll(old.Tokens())
	}
}

// IsList reports whether the tokens stand in the first slots, and so have no Salt.
func (s *Set) IsList() bool { return len(s.slots) <= bucketSlots }

// Salt can change in Move and InsertAll.
func (s *Set) Salt() uint32 { return s.salt }

func (s *Set) buckets() int { return len(s.slots) / bucketSlots }

// Len is the number of tokens.
func (s *Set) Len() int { return int(s.size) }

// Slots returns the tokens, with any number of zeros among them.
func (s *Set) Slots() []uint32 { return s.slots }

// Room is the number of new tokens that the set can take.
func (s *Set) Room() int { return int(s.capacity - s.size) }

// home is the bucket at which the search for a token starts. When the table doubles, the tokens of
// bucket b divide between 2b and 2b + 1.
func (s *Set) home(token uint32) int {
	mixed := token ^ s.salt
	// A product carries bits only upward, so tokens that differ in their top bits need this shift.
	mixed = (mixed ^ mixed>>16) * firstMultiplier
	mixed = (mixed ^ mixed>>16) * secondMultiplier
	return int(mixed >> bucketBits * uint32(s.buckets()) >> (32 - bucketBits))
}

// find returns the slot that holds the token, or else the free one where it belongs.
func (s *Set) find(token uint32) *uint32 {
	for at := s.home(token) * bucketSlots; ; at = (at + bucketSlots) % len(s.slots) {
		bucket, free := (*[bucketSlots]uint32)(s.slots[at:]), -1
		for i := bucketSlots - 1; i >= 0; i-- {
			if bucket[i] == token {
				return &bucket[i]
			}
			if bucket[i] == 0 {
				free = i
			}
		}
		if free >= 0 {
			return &bucket[free]
		}
	}
}

func (s *Set) lacks(token uint32) bool {
	if s.IsList() {
		return s.listLacks(token)
	}
	return *s.find(token) == 0
}

// listLacks compares the token with every slot, since a branch on each would be mispredicted.
func (s *Set) listLacks(token uint32) bool {
	least := uint32(1)
	for slots := s.slots; len(slots) >= 4; slots = slots[4:] {
		least = min(least, min(slots[0]^token, slots[1]^token), min(slots[2]^token, slots[3]^token))
	}
	return least != 0
}

// InsertOne adds a token. It reports false if the token is new and there is no room for it.
func (s *Set) InsertOne(token uint32) bool {
	var slot *uint32
	switch {
	case s.IsList():
		if !s.listLacks(token) {
			return true
		}
		slot = mem.At(s.slots, uint64(min(s.size, s.capacity-1)))
	case hasKernels && cpu.HasKernels():
		return insertOne(s, token)
	default:
		slot = s.find(token)
		if *slot != 0 {
			return true
		}
	}
	if s.size == s.capacity {
		return false
	}
	*slot = token
	s.size++
	return true
}

// Insert adds tokens until it meets a new one for which there is no room, and returns how many
// came before that. They may repeat.
func (s *Set) Insert(tokens []uint32) (done int) {
	if !hasKernels || s.IsList() || !cpu.HasKernels() {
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
	if s.size == 0 && tokens.hasGaps() && len(tokens.slots) == len(s.slots) { // An empty table takes its like whole.
		copy(s.slots, tokens.slots)
		s.salt, s.size = tokens.salt, int32(tokens.Len())
		return
	}
	var buffer Buffer
	for tokens.More() {
		s.Insert(tokens.Next(&buffer))
	}
}

// CountMissing counts the tokens that the set lacks.
func (s *Set) CountMissing(tokens Cursor) (missing int) {
	if s.size == 0 {
		return tokens.Len()
	}
	var buffer Buffer
	for tokens.More() {
		some := tokens.Next(&buffer)
		if hasKernels && len(some) > 0 && !s.IsList() && cpu.HasKernels() {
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
