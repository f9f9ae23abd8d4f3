package hll

import (
	"sync/atomic"

	"xtcprob/internal/errs"
	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

const stripeBits = 6

// stripes spread the count of additions over cache lines, so that threads do not queue for one.
type stripes [1 << stripeBits]struct {
	count atomic.Uint64
	_     [mem.CacheLine - 8]byte
}

func (s *Sketch) countAdditions(n uint64) {
	if s.stripes == nil {
		s.additions += n
		return
	}
	const pageBits = 12
	s.stripes[(mem.StackAddress()>>pageBits)*hashing.Golden>>(64-stripeBits)].count.Add(n)
}

func (s *Sketch) totalAdditions() uint64 {
	total := s.additions
	if s.stripes != nil {
		for i := range s.stripes {
			total += s.stripes[i].count.Load()
		}
	}
	return total
}

// read returns some of the registers from index `from` on: see mem.Stable.
func (s *Sketch) read(from int, buffer *mem.Snapshot) []byte {
	return mem.View[byte](mem.Stable(mem.View[uint64](s.registers[from:]), s.flags == Concurrent, buffer))
}

// still returns the sketch in a form that nobody is adding to: itself, or a copy if it is concurrent.
func (s *Sketch) still() (*Sketch, errs.Code) {
	if s.flags == Concurrent {
		return s.Copy()
	}
	return s, errs.OK
}

// release ends the use of what still returned.
func (s *Sketch) release(still *Sketch) {
	if still != s {
		still.Free()
	}
}
