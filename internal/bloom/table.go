package bloom

import (
	"sync/atomic"

	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

// A table is an array of bits, and the way to probe it with a hash.
type table struct {
	words []uint64
	geometry
	blocked    bool
	concurrent bool
	kernels    bool // This CPU runs them.
}

// usesKernels is a constant where there are none, so that no call to one is compiled.
func (t *table) usesKernels() bool { return hasKernels && t.kernels }

// kernelTakes is true only of 64-bit hashes, whose Second word is Golden. Kernels cannot set bits
// atomically, but they can look them up, as no load tears a word.
func (t *table) kernelTakes(sum hashing.Sum) bool {
	return t.usesKernels() && sum.Second == hashing.Golden
}

func (t *table) add(sum hashing.Sum) {
	switch {
	case t.kernelTakes(sum) && !t.concurrent:
		addHash(t, sum.First)
	case t.concurrent && t.blocked:
		t.addBlockedAtomic(sum)
	case t.concurrent:
		t.addClassicAtomic(sum)
	case t.blocked:
		t.addBlocked(sum)
	default:
		t.addClassic(sum)
	}
}

func (t *table) has(sum hashing.Sum) bool {
	switch {
	case t.kernelTakes(sum):
		return hasHash(t, sum.First)
	case t.concurrent && t.blocked:
		return t.hasBlockedAtomic(sum)
	case t.concurrent:
		return t.hasClassicAtomic(sum)
	case t.blocked:
		return t.hasBlocked(sum)
	default:
		return t.hasClassic(sum)
	}
}

func (t *table) testAndAdd(sum hashing.Sum) bool {
	if t.has(sum) {
		return true
	}
	t.add(sum)
	return false
}

// setAtomic needs no lock, because a concurrent filter's bits only ever go from 0 to 1. It reads
// first, so that bits already set leave the cache line shared between CPUs.
func setAtomic(word *uint64, mask uint64) {
	if atomic.LoadUint64(word)&mask != mask {
		atomic.OrUint64(word, mask)
	}
}

// read returns some of words[from:to], safe to read plainly: see mem.Stable. It drops any bits
// beyond the table's end, which unchecked memory may hold, so that they spread to no other filter.
func (t *table) read(from, to int, buffer *mem.ReadBuffer) []uint64 {
	last := len(t.words) - 1
	switch {
	case t.bits%64 == 0 || to <= last:
	case from < last:
		to = last
	default:
		buffer[0] = mem.Stable(t.words[last:], t.concurrent, buffer)[0] &^ t.beyondEnd()
		return buffer[:1]
	}
	return mem.Stable(t.words[from:to], t.concurrent, buffer)
}

// beyondEnd marks the bits of the last word that are no part of the filter.
func (g geometry) beyondEnd() uint64 { return ^uint64(1) << ((g.bits - 1) % 64) }
