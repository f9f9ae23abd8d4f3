// Package tokenset is the hash table in which a sparse sketch keeps its tokens. A token is any
// 32-bit value but 0. The package allocates nothing: a set lives in memory that it is given.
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

	// alignFrom is the size of table from which it pays to put each bucket in one cache line.
	alignFrom = 4096
	// kernelStep is the most tokens that a kernel takes at once.
	kernelStep = 64
)

// A Set holds distinct tokens. The zero Set is empty and has no room.
type Set struct {
	slots []uint32 // 0 when free
	// salt comes from the addresses of this process. So a stored sketch, however it was made, cannot
	// choose tokens that crowd into a few buckets.
	salt           uint32
	size, capacity int32
}

// Space is the number of bytes for a set of n tokens. Tables have 1, 2, 3 or 5 buckets and then
// double, so that from there on they are full when n is a power of two.
func Space(n int) int {
	buckets := 1
	for capacityOf(buckets) < n {
		if buckets < 5 {
			buckets += (buckets + 1) / 2
		} else {
			buckets *= 2
		}
	}
	size := buckets * bucketBytes
	if size >= alignFrom {
		size += mem.CacheLine - 4
	}
	return size
}

func capacityOf(buckets int) int { return buckets * bucketSlots * 4 / 5 }

func (s *Set) buckets() int { return len(s.slots) / bucketSlots }

// occupy points the set at memory whose size is from Space. It then takes as many tokens as fit,
// but at most limit.
func (s *Set) occupy(memory []byte, limit int) {
	buckets := len(memory) / bucketBytes
	if len(memory) >= alignFrom {
		memory = memory[-mem.Address(memory)%mem.CacheLine:]
	}
	s.slots, s.capacity = mem.View[uint32](memory)[:buckets*bucketSlots], int32(min(capacityOf(buckets), limit))
}

// Move puts the set in larger, zeroed memory, as occupy does, and spoils the memory that it was in.
func (s *Set) Move(memory []byte, limit int) {
	old := *s
	s.occupy(memory, limit)
	if hasKernels && s.buckets() == 2*old.buckets() && cpu.HasKernels() {
		strays := old.slots[:split(s, old.slots)]
		s.size -= int32(len(strays))
		s.Insert(strays)
		return
	}
	s.size, s.salt = 0, uint32((mem.Address(memory)^bits.RotateLeft64(mem.StackAddress(), 24))*hashing.Golden>>32)
	s.InsertAll(old.Tokens())
}

// Clone copies the set into memory of its own size, as occupy takes it.
func (s *Set) Clone(memory []byte, limit int) Set {
	clone := *s
	clone.occupy(memory, limit)
	copy(clone.slots, s.slots)
	return clone
}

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

// InsertOne adds a token. It reports false if the token is new and there is no room for it.
func (s *Set) InsertOne(token uint32) bool {
	if s.slots == nil {
		return false
	}
	if hasKernels && cpu.HasKernels() {
		return insertOne(s, token)
	}
	if slot := s.find(token); *slot == 0 {
		if s.size == s.capacity {
			return false
		}
		*slot = token
		s.size++
	}
	return true
}

// Insert adds tokens until it meets a new one for which there is no room, and returns how many
// came before that. They may repeat.
func (s *Set) Insert(tokens []uint32) (done int) {
	if !hasKernels || s.slots == nil || !cpu.HasKernels() {
		for done < len(tokens) && s.InsertOne(tokens[done]) {
			done++
		}
		return done
	}
	for done < len(tokens) {
		step := min(len(tokens)-done, kernelStep)
		inserted := insert(s, tokens[done:][:step])
		if done += inserted; inserted < step {
			break
		}
	}
	return done
}

// InsertAll adds tokens for which the set has room.
func (s *Set) InsertAll(tokens Cursor) {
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
		if hasKernels && len(some) > 0 && cpu.HasKernels() {
			missing += countMissing(s, some)
			continue
		}
		for _, token := range some {
			if *s.find(token) == 0 {
				missing++
			}
		}
	}
	return missing
}
