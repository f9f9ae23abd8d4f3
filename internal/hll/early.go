package hll

import (
	"sync/atomic"

	"xtcprob/internal/hll/tokenset"
)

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

type tokenBuffer [earlySlots]uint32

// collect returns the tokens in no order, or false if there have been too many to keep.
func (t *earlyTokens) collect(buffer *tokenBuffer, mayChange bool) ([]uint32, bool) {
	if t.overflowed() {
		return nil, false
	}
	slots := t.slots[:]
	if mayChange {
		for i := range t.slots {
			buffer[i] = atomic.LoadUint32(&t.slots[i])
		}
		slots = buffer[:]
	}
	tokens := tokenset.Compact(buffer[:], slots)
	return tokens, len(tokens) <= exactLimit
}
