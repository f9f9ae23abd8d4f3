package bloom

import "xtcprob/internal/mem"

// read returns some of words[from:to], safe to read plainly: see mem.Stable. It drops any bits
// beyond the table's end, which unchecked memory may hold, so that they spread to no other filter.
func (t *table) read(from, to int, buffer *mem.Snapshot) []uint64 {
	last := len(t.words) - 1
	switch {
	case t.bits%64 == 0 || to <= last:
	case from < last:
		to = last
	default:
		buffer[0] = mem.Stable(t.words[last:], t.atomic(), buffer)[0] &^ t.beyondEnd()
		return buffer[:1]
	}
	return mem.Stable(t.words[from:to], t.atomic(), buffer)
}

// beyondEnd marks the bits of the last word that are no part of the filter.
func (g geometry) beyondEnd() uint64 { return ^uint64(1) << ((g.bits - 1) % 64) }
