package tokenset

// A Cursor yields distinct tokens, some at a time, from a set or a list. A copy of a Cursor goes
// on from the same place.
type Cursor struct {
	slots []uint32
	left  int // tokens among the slots
}

// A Buffer is stack space for Cursor.Next.
type Buffer [128]uint32

// Tokens returns the set's tokens, in no order. The set must not change while they are read.
func (s *Set) Tokens() Cursor { return Cursor{s.slots, s.Len()} }

// Of returns a cursor over a list of distinct tokens.
func Of(tokens []uint32) Cursor { return Cursor{tokens, len(tokens)} }

// Len is the number of tokens still to come.
func (c *Cursor) Len() int { return c.left }

// More reports whether any tokens are still to come.
func (c *Cursor) More() bool { return c.left > 0 }

// Next returns some more tokens, which may be in buffer.
func (c *Cursor) Next(buffer *Buffer) []uint32 {
	if c.left == len(c.slots) {
		c.left = 0
		return c.slots
	}
	step := min(len(c.slots), len(buffer))
	n := compact(buffer, c.slots[:step])
	c.slots, c.left = c.slots[step:], c.left-n
	return buffer[:n]
}

// compact copies the slots that are in use. It has no branch on them, which would be mispredicted.
func compact(buffer *Buffer, slots []uint32) int {
	n := uint(0)
	for _, token := range slots {
		buffer[n%uint(len(buffer))] = token
		if token != 0 {
			n++
		}
	}
	return int(n)
}

// List copies the tokens, in no order, to the start of out, and returns that part.
func (s *Set) List(out []uint32) []uint32 {
	var buffer Buffer
	n := 0
	for tokens := s.Tokens(); tokens.More(); {
		n += copy(out[n:], tokens.Next(&buffer))
	}
	return out[:n]
}
