package bloom

import (
	"sync/atomic"

	"xtcprob/internal/hashing"
)

// A concurrent filter needs no lock because its bits only ever go from 0 to 1.

// setAtomic reads first, so that bits already set leave the cache line shared between CPUs.
func setAtomic(word *uint64, mask uint64) {
	if atomic.LoadUint64(word)&mask != mask {
		atomic.OrUint64(word, mask)
	}
}

func (t *table) addClassicAtomic(sum hashing.Sum) {
	for i, h := uint32(0), sum.First; i < t.probes; i, h = i+1, remix(h, sum.Second) {
		word, bit := probe(t.words, t.bits, h)
		setAtomic(word, 1<<bit)
	}
}

func (t *table) hasClassicAtomic(sum hashing.Sum) bool {
	for i, h := uint32(0), sum.First; i < t.probes; i, h = i+1, remix(h, sum.Second) {
		if word, bit := probe(t.words, t.bits, h); atomic.LoadUint64(word)>>bit&1 == 0 {
			return false
		}
	}
	return true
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
