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
	if s.form == hasLiveState {
		s.live().countAdditions(n)
	} else {
		s.additions += n
	}
}

func (l *liveState) countAdditions(n uint64) {
	switch {
	case !l.concurrent:
		l.counters[0].count += n
	case !l.placed:
		atomic.AddUint64(l.ownCounter(0), n)
	default:
		l.countAmongProcesses(n)
	}
}

// ownCounter tells threads apart by their stacks.
func (l *liveState) ownCounter(salt uint32) *uint64 {
	const pageBits = 12
	return &l.counters[(mem.StackAddress()>>pageBits+uint64(salt))*hashing.Golden>>(64-counterBits)].count
}

// countAmongProcesses moves to another counter when it meets a rival, because forked workers have
// their stacks at the same address. It moves seldom, since every thread reads the handle.
func (l *liveState) countAmongProcesses(n uint64) {
	const meetingsPerMove = 256
	count := l.ownCounter(l.counterSalt.Load())
	before := atomic.LoadUint64(count)
	after := atomic.AddUint64(count, n)
	if after != before+n && after%meetingsPerMove == 0 {
		l.counterSalt.Add(uint32(after / meetingsPerMove))
	}
}

func (s *Sketch) totalAdditions() uint64 {
	if s.form == hasLiveState {
		return s.additions + s.live().additions()
	}
	return s.additions
}

func (l *liveState) additions() (total uint64) {
	for i := range l.counters {
		total += atomic.LoadUint64(&l.counters[i].count)
	}
	return total
}
