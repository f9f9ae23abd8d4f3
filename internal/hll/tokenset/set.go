// Package tokenset is the hash table in which a sparse sketch keeps its tokens. A token is any
// 32-bit value but 0. The package allocates nothing: a set lives in memory that it is given.
//
// A token goes in the first free slot from the start of its bucket on. A bucket is 16 slots, which
// a kernel compares at once. At most four fifths of the slots are used, so most searches end in
// their first bucket.
package tokenset

import (
	"math/bits"

	"xtcprob/internal/cpu"
	"xtcprob/internal/mem"
)

const (
	bucketSlots = 16
	bucketBytes = 4 * bucketSlots

	// Any odd numbers with well-mixed bits would do.
	firstMultiplier  = 0x1e3779b97f4a7c15
	secondMultiplier = 0x3f58476d1ce4e5b9
)

// A Set holds distinct tokens. The zero Set is empty and has no room.
type Set struct {
	slots []uint32 // 0 when free
	// salt comes from the addresses of this process. So no stored sketch, however it was made, can
	// choose tokens that crowd into a few buckets.
	salt           uint64
	size, capacity int32
}

// Space is the number of bytes for a set of n tokens. It doubles as n grows, and is 5n when n is a
// power of two from 64 up.
func Space(n int) int {
	if n <= capacityOf(1) {
		return bucketBytes
	}
	return (5<<bits.Len(uint(n-1)) + bucketBytes - 1) / bucketBytes * bucketBytes
}

func capacityOf(buckets int) int { return buckets * bucketSlots * 4 / 5 }

// New makes an empty set in zeroed memory, whose size is from Space. It takes at most limit tokens.
func New(memory []byte, limit int) Set {
	return Set{
		slots:    mem.View[uint32](memory),
		salt:     (mem.Address(memory) ^ bits.RotateLeft64(mem.StackAddress(), 32)) * secondMultiplier,
		capacity: int32(min(capacityOf(len(memory)/bucketBytes), limit)),
	}
}

// Len is the number of tokens.
func (s *Set) Len() int { return int(s.size) }

// Room is the number of new tokens that the set can take.
func (s *Set) Room() int { return int(s.capacity - s.size) }

// home is the bucket at which the search for a token starts.
func (s *Set) home(token uint32) int {
	mixed := (uint64(token) ^ s.salt) * firstMultiplier
	bucket, _ := bits.Mul64((mixed^bits.RotateLeft64(mixed, 32))*secondMultiplier, uint64(len(s.slots)/bucketSlots))
	return int(bucket)
}

// find returns the slot that holds the token, or else the free one where it belongs.
func (s *Set) find(token uint32) *uint32 {
	for at := s.home(token) * bucketSlots; ; at = 0 {
		for ; at < len(s.slots); at++ {
			if slot := &s.slots[at]; *slot == token || *slot == 0 {
				return slot
			}
		}
	}
}

// Insert adds tokens until it meets a new one for which there is no room, and returns how many
// came before that. They may repeat.
func (s *Set) Insert(tokens []uint32) (done int) {
	if len(tokens) == 0 || s.slots == nil {
		return 0
	}
	if hasKernels && cpu.HasKernels() {
		return insert(s, tokens)
	}
	for i, token := range tokens {
		if slot := s.find(token); *slot == 0 {
			if s.size == s.capacity {
				return i
			}
			*slot = token
			s.size++
		}
	}
	return len(tokens)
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
		missing += s.countMissing(tokens.Next(&buffer))
	}
	return missing
}

func (s *Set) countMissing(tokens []uint32) (missing int) {
	if hasKernels && len(tokens) > 0 && cpu.HasKernels() {
		return countMissing(s, tokens)
	}
	for _, token := range tokens {
		if *s.find(token) == 0 {
			missing++
		}
	}
	return missing
}
