package hll

import (
	"sync/atomic"

	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

// A concurrent sketch spreads its count of additions over this many cache lines, so that threads
// do not queue for one.
const (
	counterBits        = 6
	concurrentCounters = 1 << counterBits
)

type counter struct {
	count uint64
	_     [mem.CacheLine - 8]byte
}

func (s *Sketch) countAdditions(n uint64) {
	if s.counters == nil {
		s.additions += n
	} else {
		s.countInState(n)
	}
}

func (s *Sketch) countInState(n uint64) {
	switch {
	case !s.concurrent():
		s.counters[0].count += n
	case !s.placed:
		atomic.AddUint64(s.ownCounter(0), n)
	default:
		s.countAmongProcesses(n)
	}
}

// ownCounter tells threads apart by their stacks.
func (s *Sketch) ownCounter(salt uint32) *uint64 {
	const pageBits = 12
	return &s.counters[(mem.StackAddress()>>pageBits+uint64(salt))*hashing.Golden>>(64-counterBits)].count
}

// countAmongProcesses moves to another counter when it meets a rival, because forked workers have
// their stacks at the same address. It moves seldom, since every thread reads the handle.
func (s *Sketch) countAmongProcesses(n uint64) {
	const meetingsPerMove = 256
	count := s.ownCounter(s.counterSalt.Load())
	before := atomic.LoadUint64(count)
	if atomic.CompareAndSwapUint64(count, before, before+n) {
		return
	}
	if after := atomic.AddUint64(count, n); after%meetingsPerMove == 0 {
		s.counterSalt.Add(uint32(after / meetingsPerMove))
	}
}

func (s *Sketch) totalAdditions() uint64 {
	total := s.additions
	for i := range s.counters {
		total += atomic.LoadUint64(&s.counters[i].count)
	}
	return total
}
