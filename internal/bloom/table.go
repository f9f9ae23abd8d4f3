package bloom

import (
	"xtcprob/internal/cpu"
	"xtcprob/internal/hashing"
)

// A table is an array of bits, and the way to probe it with a hash.
type table struct {
	words []uint64
	geometry
	blocked bool
	path    path
}

// A path is the code that probes a table.
type path uint8

const (
	byGo path = iota
	byGoAtomically
	byKernels
	// Kernels cannot set bits atomically. They can look them up, as no load tears a word.
	byKernelsAndAtomicAdds
)

func newTable(words []uint64, g geometry, flags Flags) table {
	t := table{words: words, geometry: g, blocked: flags&Blocked != 0}
	switch kernels, concurrent := hasKernels && cpu.HasKernels(), flags&Concurrent != 0; {
	case kernels && concurrent:
		t.path = byKernelsAndAtomicAdds
	case kernels:
		t.path = byKernels
	case concurrent:
		t.path = byGoAtomically
	}
	return t
}

func (t *table) atomic() bool { return t.path == byGoAtomically || t.path == byKernelsAndAtomicAdds }

// Kernels take only 64-bit hashes, whose Second word is Golden.

func (t *table) add(sum hashing.Sum) {
	switch {
	case t.path == byKernels && sum.Second == hashing.Golden:
		addHash(t, sum.First)
	case t.atomic() && t.blocked:
		t.addBlockedAtomic(sum)
	case t.atomic():
		t.addClassicAtomic(sum)
	case t.blocked:
		t.addBlocked(sum)
	default:
		t.addClassic(sum)
	}
}

func (t *table) has(sum hashing.Sum) bool {
	switch {
	case t.path >= byKernels && sum.Second == hashing.Golden:
		return hasHash(t, sum.First)
	case t.atomic() && t.blocked:
		return t.hasBlockedAtomic(sum)
	case t.atomic():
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
