package hll

import (
	"math/bits"
	"sync/atomic"
)

// A token is a hash cut down to 32 bits: its top 26, then the rank of the rest in six. That yields
// the hash's register at any precision, and tells a hundred keys apart 39,999 times in 40,000.

const (
	tokenIndexBits = 26
	tokenRankBits  = 6
	tokenRestBits  = 64 - tokenIndexBits

	// exactLimit is the most keys for which every sketch keeps tokens.
	exactLimit = 100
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

// placeOf counts the ascending tokens below token. Tokens are random, so it steps by arithmetic
// where slices.BinarySearch would mispredict a branch.
func placeOf(tokens []uint32, token uint32) (at int) {
	for n := len(tokens); n > 0; n /= 2 {
		below := int((int64(tokens[at+n/2]) - int64(token)) >> 63)
		at += (n - n/2) & below
	}
	return at
}

// insertAt needs spare capacity: unlike slices.Insert, it cannot reach the Go allocator.
func insertAt(tokens []uint32, at int, token uint32) []uint32 {
	tokens = tokens[:len(tokens)+1]
	copy(tokens[at+1:], tokens[at:])
	tokens[at] = token
	return tokens
}

// A tokenSet is a lock-free hash table for a dense sketch's first tokens. Once they pass exactLimit
// it has overflowed, for good, and is never written again.
type tokenSet struct {
	slots [128]atomic.Uint32 // 0, which is no token, when free
	size  atomic.Uint32
}

func (t *tokenSet) overflowed() bool { return t.size.Load() > exactLimit }

func (t *tokenSet) overflow() {
	if !t.overflowed() {
		t.size.Store(exactLimit + 1)
	}
}

func (t *tokenSet) insert(token uint32) {
	for step := range uint32(len(t.slots)) {
		slot := &t.slots[(token>>tokenRankBits+step)%uint32(len(t.slots))]
		if slot.Load() == 0 && slot.CompareAndSwap(0, token) {
			t.size.Add(1)
			return
		}
		if slot.Load() == token {
			return
		}
	}
	t.overflow() // Racing threads filled the table before any of them counted.
}

type tokenBuffer [exactLimit]uint32

// tokens returns the sketch's tokens, ascending, or false if it no longer has them all.
func (s *Sketch) tokens(buffer *tokenBuffer) ([]uint32, bool) {
	if s.few == nil {
		return s.list, s.registers == nil
	}
	if s.few.overflowed() {
		return nil, false
	}
	tokens := buffer[:0]
	for i := range s.few.slots {
		if token := s.few.slots[i].Load(); token != 0 {
			if len(tokens) == exactLimit {
				return nil, false
			}
			tokens = insertAt(tokens, placeOf(tokens, token), token)
		}
	}
	return tokens, true
}

// tokenCount is the length of what tokens returns.
func (s *Sketch) tokenCount() (int, bool) {
	if s.few == nil {
		return len(s.list), s.registers == nil
	}
	size := s.few.size.Load()
	if size <= exactLimit && s.flags == Concurrent {
		// The size lags: an add can return on finding a slot that another has yet to count.
		size = 0
		for i := range s.few.slots {
			size += min(s.few.slots[i].Load(), 1)
		}
	}
	return int(size), size <= exactLimit
}

// countCommon counts the tokens that two ascending lists share.
func countCommon(a, b []uint32) (common int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, common = a[1:], b[1:], common+1
		}
	}
	return common
}
