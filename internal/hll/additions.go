package hll

import (
	"sync/atomic"

	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

const counterBits = 6

// counters spread the count of additions over cache lines, so that threads do not queue for one.
type counters [1 << counterBits]struct {
	count atomic.Uint64
	_     [mem.CacheLine - 8]byte
}

func (s *Sketch) countAdditions(n uint64) {
	if s.counters == nil {
		s.additions += n
		return
	}
	const pageBits = 12
	s.counters[(mem.StackAddress()>>pageBits)*hashing.Golden>>(64-counterBits)].count.Add(n)
}

func (s *Sketch) totalAdditions() uint64 {
	total := s.additions
	if s.counters != nil {
		for i := range s.counters {
			total += s.counters[i].count.Load()
		}
	}
	return total
}
