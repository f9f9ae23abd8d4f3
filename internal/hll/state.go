package hll

import "xtcprob/internal/mem"

// The state of a dense sketch is one stretch of memory that holds no pointer: the counters of
// additions, the registers, and the early tokens. In the caller's memory it is a stored format:
// see docs/format-placed.md. A sparse sketch starts with no state.

// counterCount is 0 where only one handle and one thread can add, since the handle then counts.
func (o *Options) counterCount(placed bool) int {
	switch {
	case o.Flags == Concurrent:
		return concurrentCounters
	case placed:
		return 1
	}
	return 0
}

func (o *Options) stateSize(placed bool) int {
	if o.Flags == Sparse {
		return 0
	}
	return o.counterCount(placed)*mem.SizeOf[counter]() + 1<<o.Precision + mem.SizeOf[earlyTokens]()
}

// bind fills in a new handle, and points it at a state that starts on a cache line.
func (s *Sketch) bind(o *Options, state []byte, placed bool) {
	s.flags, s.precision, s.hasher, s.placed = o.Flags, o.Precision, o.hasher(), placed
	s.form = s.emptyForm()
	if o.Flags == Sparse {
		return
	}
	if n := o.counterCount(placed); n > 0 {
		s.counters, state = mem.View[counter](state)[:n], state[n*mem.SizeOf[counter]():]
	}
	m := 1 << o.Precision
	s.registers, s.early = state[:m], &mem.View[earlyTokens](state[m:])[0]
}

func (s *Sketch) clearState() {
	clear(s.counters)
	clear(s.registers)
	*s.early = earlyTokens{}
}
