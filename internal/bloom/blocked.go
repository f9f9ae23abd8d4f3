package bloom

import (
	"encoding/binary"
	"math/bits"
	"sync/atomic"

	"xtcprob/internal/cpu"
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

func (t *table) addBlockedAtomic(sum hashing.Sum) {
	block, choice := t.locate(sum)
	for lane := range block {
		setAtomic(&block[lane], laneBit(choice, lane))
	}
}

func (t *table) hasBlockedAtomic(sum hashing.Sum) bool {
	block, choice := t.locate(sum)
	var missing uint64
	for lane := range block {
		missing |= laneBit(choice, lane) &^ atomic.LoadUint64(&block[lane])
	}
	return missing == 0
}

// runBlocked does what runWhileHashing has left of the task, and counts all its hits.
func (t *table) runBlocked(work *task) (hits int) {
	if !t.usesKernels() {
		return t.runKeyByKey(work)
	}
	if cpu.HasAVX512() && !t.outgrowsCache() {
		probeBlocksAVX512(t, &work.chunk.Words, work.chunk.Len, &work.found[0], work.action)
	} else if hashes := work.chunk.Firsts()[work.done:]; len(hashes) > 0 {
		// A kernel prefetches one block for each key: from the next chunk, unless that is too short.
		ahead := work.ahead.Firsts()
		if len(ahead) < len(hashes) {
			t.prefetch(ahead)
			ahead = hashes
		}
		switch found := &work.found[work.done]; work.action {
		case Add:
			addBlocks(&ahead[0], len(hashes), t, &hashes[0], found)
		case Test:
			testBlocks(&ahead[0], len(hashes), t, &hashes[0], found)
		case TestAndAdd:
			testAndAddBlocks(&ahead[0], len(hashes), t, &hashes[0], found)
		}
	}
	if work.action == Add {
		return 0
	}
	return countOnes(work.found)
}

// runWhileHashing hashes the rows into work.ahead. For each that it takes, it does a key of the task,
// which must have enough.
func (t *table) runWhileHashing(work *task, rows *hashing.Rows) {
	before := rows.Left
	switch hashes, probed, found := &work.ahead.Words, &work.chunk.Words[0], &work.found[0]; work.action {
	case Add:
		addWhileHashing(rows, hashes, t, probed, found)
	case Test:
		testWhileHashing(rows, hashes, t, probed, found)
	case TestAndAdd:
		testAndAddWhileHashing(rows, hashes, t, probed, found)
	}
	work.done = bits.OnesCount64(before &^ rows.Left)
}

// countOnes adds up a chunk's answers, eight at a time.
func countOnes(found []byte) int {
	var sums uint64
	for ; len(found) >= 8; found = found[8:] {
		sums += binary.LittleEndian.Uint64(found)
	}
	for _, answer := range found {
		sums += uint64(answer)
	}
	return int(sums * 0x0101010101010101 >> 56)
}
