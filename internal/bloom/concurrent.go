package bloom

import (
	"sync/atomic"

	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

// A concurrent filter needs no lock because its bits only ever go from 0 to 1.

// setShared reads first, so that bits already set leave the cache line shared between CPUs.
func setShared(word *uint64, mask uint64) {
	if atomic.LoadUint64(word)&mask != mask {
		atomic.OrUint64(word, mask)
	}
}

func (f *Filter) addClassicShared(sum hashing.Sum) {
	for i, h := uint32(0), sum.First; i < f.probes; i, h = i+1, remix(h, sum.Second) {
		word, bit := probe(f.words, f.bits, h)
		setShared(word, 1<<bit)
	}
}

func (f *Filter) hasClassicShared(sum hashing.Sum) bool {
	for i, h := uint32(0), sum.First; i < f.probes; i, h = i+1, remix(h, sum.Second) {
		if word, bit := probe(f.words, f.bits, h); atomic.LoadUint64(word)>>bit&1 == 0 {
			return false
		}
	}
	return true
}

func (f *Filter) addBlockedShared(sum hashing.Sum) {
	block, choice := f.locate(sum)
	for lane := range block {
		setShared(&block[lane], laneBit(choice, lane))
	}
}

func (f *Filter) hasBlockedShared(sum hashing.Sum) bool {
	block, choice := f.locate(sum)
	var missing uint64
	for lane := range block {
		missing |= laneBit(choice, lane) &^ atomic.LoadUint64(&block[lane])
	}
	return missing == 0
}

// read returns some of words[from:to] that are safe to read plainly: see mem.Stable.
func (f *Filter) read(from, to int, buffer *mem.Snapshot) []uint64 {
	return mem.Stable(f.words[from:to], f.flags&Concurrent != 0, buffer)
}
