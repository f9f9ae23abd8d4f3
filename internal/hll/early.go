package hll

import "sync/atomic"

// earlyTokens is a lock-free hash table for a dense sketch's first tokens. Once they pass
// exactLimit it has overflowed, for good, and is never written again.
type earlyTokens struct {
	slots [128]atomic.Uint32 // 0, which is no token, when free
	size  atomic.Uint32
}

func (t *earlyTokens) overflowed() bool { return t.size.Load() > exactLimit }

func (t *earlyTokens) overflow() {
	if !t.overflowed() {
		t.size.Store(exactLimit + 1)
	}
}

func (t *earlyTokens) insert(token uint32) {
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

// sorted returns the tokens in ascending order, or false if there have been too many to keep.
func (t *earlyTokens) sorted(buffer *tokenBuffer) ([]uint32, bool) {
	if t.overflowed() {
		return nil, false
	}
	tokens := buffer[:0]
	for i := range t.slots {
		if token := t.slots[i].Load(); token != 0 {
			if len(tokens) == exactLimit {
				return nil, false
			}
			tokens = insertAt(tokens, placeOf(tokens, token), token)
		}
	}
	return tokens, true
}

// count is the length of what sorted returns. While others are adding, the size lags: an add can
// return on finding a slot that another has yet to count.
func (t *earlyTokens) count(sizeMayLag bool) (int, bool) {
	size := t.size.Load()
	if size <= exactLimit && sizeMayLag {
		size = 0
		for i := range t.slots {
			size += min(t.slots[i].Load(), 1)
		}
	}
	return int(size), size <= exactLimit
}
