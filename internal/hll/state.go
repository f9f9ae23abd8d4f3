package hll

import "xtcprob/internal/mem"

// The state of a dense sketch is one stretch of memory that holds no pointer: the counters if it is
// concurrent, the registers, and the early tokens. A sparse sketch starts with none.

func (o *Options) stateSize() int {
	if o.Flags == Sparse {
		return 0
	}
	size := 1<<o.Precision + mem.SizeOf[earlyTokens]()
	if o.Flags == Concurrent {
		size += mem.SizeOf[counters]()
	}
	return size
}

// bind points the handle at the parts of its state, which starts on a cache line.
func (s *Sketch) bind(state []byte) {
	if s.flags == Sparse {
		return
	}
	if s.flags == Concurrent {
		s.counters, state = &mem.View[counters](state)[0], state[mem.SizeOf[counters]():]
	}
	m := 1 << s.precision
	s.registers, s.early = state[:m], &mem.View[earlyTokens](state[m:])[0]
}

func (s *Sketch) clearState() {
	clear(s.registers)
	*s.early = earlyTokens{}
	if s.counters != nil {
		*s.counters = counters{}
	}
}
