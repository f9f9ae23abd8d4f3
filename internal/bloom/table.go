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

// A path is the code that probes a table. Each atomic path follows its plain one.
type path uint8

const (
	byGo path = iota
	byGoAtomically
	byKernels
	// Kernels cannot set bits atomically. They can look them up, as no load tears a word.
	byKernelsAndAtomicAdds
)

func pathFor(flags Flags) path {
	p := byGo
	if hasKernels && cpu.HasKernels() {
		p = byKernels
	}
	return p + path(flags&Concurrent)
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
