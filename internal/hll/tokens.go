package hll

import (
	"math/bits"
	"sync/atomic"

	"xtcprob/internal/estimate"
	"xtcprob/internal/hll/codec"
	"xtcprob/internal/hll/tokenset"
)

// A token is a hash cut down to 32 bits: its top 26, then the rank of the rest in six. That yields
// the hash's register at any precision, and tells a hundred keys apart 39,999 times in 40,000.

const (
	tokenIndexBits = codec.TokenIndexBits
	tokenRankBits  = codec.TokenRankBits
	tokenRestBits  = 64 - tokenIndexBits

	// exactLimit is the most keys for which every sketch keeps tokens.
	exactLimit = estimate.ExactTokens
)

func tokenOf(hash uint64) uint32 {
	rank := bits.LeadingZeros64(hash<<tokenIndexBits|1<<(tokenIndexBits-1)) + 1
	return uint32(hash>>tokenRestBits<<tokenRankBits) | uint32(rank)
}

func tokenRank(token uint32) uint32 { return token % (1 << tokenRankBits) }

func possibleToken(token uint32) bool {
	return tokenRank(token) >= 1 && tokenRank(token) <= tokenRestBits+1
}

// hashOf returns a hash that has this token.
func hashOf(token uint32) uint64 {
	return uint64(token>>tokenRankBits)<<tokenRestBits | 1<<tokenRestBits>>tokenRank(token)
}

// countCommon counts the tokens that two ascending lists share.
func countCommon(a, b []uint32) (common int) {
	for i, j := 0, 0; i < len(a) && j < len(b); {
		// By sign bits, since a branch would be mispredicted half the time.
		difference := int64(a[i]) - int64(b[j])
		stepA, stepB := int(uint64(difference-1)>>63), int(uint64(^difference)>>63)
		i, j, common = i+stepA, j+stepB, common+stepA&stepB
	}
	return common
}

const earlySlots = 128

// earlyTokens is a hash table for a dense sketch's first tokens. Once they pass exactLimit it has
// overflowed, and is not written again until the sketch is cleared.
type earlyTokens struct {
	slots [earlySlots]uint32 // 0, which is no token, when free
	// size can lag behind the slots while an add is under way, and for ever if its process is killed.
	size uint32
}

func (t *earlyTokens) overflowed() bool { return atomic.LoadUint32(&t.size) > exactLimit }

func (t *earlyTokens) overflow() {
	if !t.overflowed() {
		atomic.StoreUint32(&t.size, exactLimit+1)
	}
}

func (t *earlyTokens) slot(token, step uint32) *uint32 {
	return &t.slots[(token>>tokenRankBits+step)%earlySlots]
}

func (t *earlyTokens) insert(token uint32) {
	for step := range uint32(earlySlots) {
		switch slot := t.slot(token, step); *slot {
		case 0:
			*slot = token
			t.size++
			return
		case token:
			return
		}
	}
	t.overflow()
}

// insertAtomic is insert for a table that other threads are using. It takes no lock.
func (t *earlyTokens) insertAtomic(token uint32) {
	for step := range uint32(earlySlots) {
		slot := t.slot(token, step)
		if atomic.LoadUint32(slot) == 0 && atomic.CompareAndSwapUint32(slot, 0, token) {
			atomic.AddUint32(&t.size, 1)
			return
		}
		if atomic.LoadUint32(slot) == token {
			return
		}
	}
	t.overflow() // Racing threads filled the table before any of them counted.
}

// A tokenList is stack space for the tokens of a small sketch.
type tokenList struct {
	buffer  [earlySlots]uint32
	n       int
	missing int // further tokens that only the registers show: see readCheckedTokens
}

func (l *tokenList) tokens() []uint32 { return l.buffer[:l.n] }

// collect lists the tokens in no order, or reports false if there have been too many to keep.
func (t *earlyTokens) collect(list *tokenList, mayChange bool) bool {
	if t.overflowed() {
		return false
	}
	slots := t.slots[:]
	if mayChange {
		for i := range t.slots {
			list.buffer[i] = atomic.LoadUint32(&t.slots[i])
		}
		slots = list.buffer[:]
	}
	list.n = len(tokenset.Compact(list.buffer[:], slots))
	return list.n <= exactLimit
}
