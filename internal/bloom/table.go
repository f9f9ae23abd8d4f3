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

func (t *table) add(sum hashing.Sum) {
	switch {
	case t.path == byKernels:
		addSum(t, sum)
	case t.path == byGo && t.blocked:
		t.addBlocked(sum)
	case t.path == byGo:
		t.addClassic(sum)
	case t.blocked:
		t.addBlockedAtomic(sum)
	default:
		t.addClassicAtomic(sum)
	}
}

func (t *table) has(sum hashing.Sum) bool {
	switch {
	case t.path >= byKernels:
		return hasSum(t, sum)
	case t.path == byGo && t.blocked:
		return t.hasBlocked(sum)
	case t.path == byGo:
		return t.hasClassic(sum)
	case t.blocked:
		return t.hasBlockedAtomic(sum)
	default:
		return t.hasClassicAtomic(sum)
	}
}

func (t *table) testAndAdd(sum hashing.Sum) bool {
	if t.has(sum) {
		return true
	}
	t.add(sum)
	return false
}
