package tokenset

import "xtcprob/internal/cpu"

// A Cursor yields distinct tokens, some at a time, from a set or a list. A copy of a Cursor goes
// on from the same place.
type Cursor struct {
	slots []uint32
	left  int    // tokens among the slots
	salt  uint32 // of a table
}

// A Buffer is stack space for Cursor.Next.
type Buffer [kernelStep]uint32

// Tokens returns the set's tokens, in no order. The set must not change while they are read.
func (s Set) Tokens() Cursor {
	if s.isList() {
		return Of(s.list())
	}
	return Cursor{s.Slots(), s.Len(), s.shape.salt}
}

// Of returns a cursor over a list of distinct tokens.
func Of(tokens []uint32) Cursor { return Cursor{slots: tokens, left: len(tokens)} }

// Len is the number of tokens still to come.
func (c *Cursor) Len() int { return c.left }

// More reports whether any tokens are still to come.
func (c *Cursor) More() bool { return c.left > 0 }

// hasGaps is true only of a table.
func (c *Cursor) hasGaps() bool { return c.left < len(c.slots) }

// Next returns at most a buffer's worth of tokens, which may be in buffer.
func (c *Cursor) Next(buffer *Buffer) []uint32 {
	some := c.slots[:min(len(c.slots), len(buffer))]
	hasGaps := c.hasGaps()
	c.slots = c.slots[len(some):]
	if hasGaps {
		some = Compact(buffer[:], some)
	}
	c.left -= len(some)
	return some
}

// usedLanes lists for the kernel, in two bits each, the lanes that are set in a mask of four.
var usedLanes = [16]byte{
	0b0001: 0, 0b0010: 1, 0b0100: 2, 0b1000: 3,
	0b0011: 1 << 2, 0b0101: 2 << 2, 0b1001: 3 << 2,
	0b0110: 1 | 2<<2, 0b1010: 1 | 3<<2, 0b1100: 2 | 3<<2,
	0b0111: 1<<2 | 2<<4, 0b1011: 1<<2 | 3<<4, 0b1101: 2<<2 | 3<<4, 0b1110: 1 | 2<<2 | 3<<4,
	0b1111: 1<<2 | 2<<4 | 3<<6,
}

// Compact copies the slots that are in use to the start of out, and returns that part. The slots
// are whole buckets. They may be out itself, which is at least as long.
func Compact(out, slots []uint32) []uint32 {
	out = out[:len(slots)]
	if hasKernels && len(slots) > 0 && cpu.HasKernels() {
		return out[:compact(&out[0], slots, &usedLanes)]
	}
	n := 0
	for _, token := range slots {
		out[n] = token
		if token != 0 { // compiles to no branch, which would be mispredicted
			n++
		}
	}
	return out[:n]
}

// List copies the tokens, in no order, to the start of out, and returns that part.
func (s *Set) List(out []uint32) []uint32 {
	if s.isList() {
		return out[:copy(out, s.list())]
	}
	var buffer Buffer
	n := 0
	for tokens := s.Tokens(); tokens.More(); {
		n += copy(out[n:], tokens.Next(&buffer))
	}
	return out[:n]
}
