package bloom

import (
	"math/bits"

	"xtcprob/internal/hashing"
)

// In the blocked layout, a key sets one bit in each word, or lane, of one cache line.

const (
	lanes     = 8
	blockBits = 64 * lanes
)

// locate returns the key's block and a word whose top 48 bits choose the bit in each lane.
func (t *table) locate(sum hashing.Sum) (*[lanes]uint64, uint64) {
	block, _ := bits.Mul64(sum.First, t.bits/blockBits)
	return (*[lanes]uint64)(t.words[block*lanes:]), remix(sum.First, sum.Second)
}

func laneBit(choice uint64, lane int) uint64 { return 1 << (choice >> (58 - 6*uint(lane)) % 64) }

// The lanes are written out because the compiler does not unroll loops.
func (t *table) addBlocked(sum hashing.Sum) {
	block, choice := t.locate(sum)
	block[0] |= laneBit(choice, 0)
	block[1] |= laneBit(choice, 1)
	block[2] |= laneBit(choice, 2)
	block[3] |= laneBit(choice, 3)
	block[4] |= laneBit(choice, 4)
	block[5] |= laneBit(choice, 5)
	block[6] |= laneBit(choice, 6)
	block[7] |= laneBit(choice, 7)
}

func (t *table) hasBlocked(sum hashing.Sum) bool {
	block, choice := t.locate(sum)
	return laneBit(choice, 0)&^block[0]|laneBit(choice, 1)&^block[1]|
		laneBit(choice, 2)&^block[2]|laneBit(choice, 3)&^block[3]|
		laneBit(choice, 4)&^block[4]|laneBit(choice, 5)&^block[5]|
		laneBit(choice, 6)&^block[6]|laneBit(choice, 7)&^block[7] == 0
}
