package keys

import (
	"math/bits"
	"unsafe"

	"xtcprob/internal/hashing"
)

// A Cursor hashes a column a chunk at a time.
type Cursor struct {
	column  Column
	next    int // row
	hasher  hashing.Hasher
	kernels bool
	wide    bool // of the chunks
	rows    Rows // of the chunk that is being filled
	keys    hashing.Rows
}

// Rows says which rows a chunk came from. Its hashes are those of the rows that hold a key, in order.
type Rows struct {
	First, N int // counted from the column's first row
	keys     uint64
}

// Start puts the cursor before the first row of a well-formed column.
func (c *Cursor) Start(column *Column, hasher hashing.Hasher) {
	c.column, c.next, c.hasher, c.kernels = *column, column.First, hasher, hasher.HasRowKernels()
	c.wide = hasher.Kind.Wide() && column.Shape != IDs
	if c.kernels {
		c.keys.Reset(hasher)
	}
}

// Widen makes the chunks of a wide hash wide even for IDs, whose Sums have only one word of their own.
func (c *Cursor) Widen() { c.wide = c.hasher.Kind.Wide() }

// Next fills the chunk from the next rows. After the last of them, N is 0 and the chunk is empty.
func (c *Cursor) Next(chunk *hashing.Chunk) Rows {
	if keys := c.Begin(chunk); keys != nil {
		keys.HashShort(&chunk.Words)
	}
	return c.Finish(chunk)
}

// Begin and Finish are Next, for a caller whose own kernel does other work while it hashes. Begin
// returns the keys that are for such a kernel, or nil.
func (c *Cursor) Begin(chunk *hashing.Chunk) *hashing.Rows {
	chunk.Len, chunk.Wide = 0, c.wide
	first := c.next - c.column.First
	c.rows, c.keys.Left = Rows{First: first, N: min(chunk.Capacity(), c.column.N-first)}, 0
	if c.rows.N == 0 {
		return nil
	}
	c.rows.keys = c.column.notNull(c.next, c.rows.N)
	if c.column.Shape == IDs {
		c.hashIDs(chunk)
		return nil
	}
	c.keys.Left = c.rows.keys
	if !c.kernels || c.keys.Left == 0 {
		return nil
	}
	c.column.locate(&c.keys, c.next)
	c.keys.HashIntegers(&chunk.Words)
	if c.keys.Left == 0 {
		return nil
	}
	return &c.keys
}

// Finish hashes the rows that no kernel has taken, and drops those that hold no key.
func (c *Cursor) Finish(chunk *hashing.Chunk) Rows {
	if c.kernels {
		c.keys.HashLong(&chunk.Words)
	}
	for left := c.keys.Left; left != 0; left &= left - 1 {
		i := bits.TrailingZeros64(left)
		switch span := c.column.span(c.next + i); {
		case !span.IsKey():
			c.rows.keys &^= 1 << i
		case hashing.IsIntegerSized(span.Key()) && c.hasher.Plain():
			chunk.Words[i] = hashing.IntegerSized(hashing.Word(span.Key()), span.Length)
		case c.hasher.Plain():
			chunk.Words[i] = hashing.Plain(span.Key())
		default:
			chunk.Set(i, c.hasher.Key(span.Key()))
		}
	}
	c.next += c.rows.N
	chunk.Len = c.rows.N
	if !c.rows.allKeys() {
		closeGaps(chunk, c.rows.keys)
	}
	return c.rows
}

func (r Rows) allKeys() bool { return r.keys == 1<<uint(r.N)-1 }

func (c *Cursor) hashIDs(chunk *hashing.Chunk) {
	n := c.rows.N
	c.hasher.IDs(chunk.Words[:n], unsafe.Slice(element[uint64](c.column.Data, c.next), n))
	for i := 0; c.wide && i < n; i++ {
		chunk.Set(i, hashing.Sum{First: chunk.Words[i], Second: hashing.Golden})
	}
}

func closeGaps(chunk *hashing.Chunk, keys uint64) {
	for chunk.Len = 0; keys != 0; keys &= keys - 1 {
		chunk.Set(chunk.Len, chunk.Sum(bits.TrailingZeros64(keys)))
		chunk.Len++
	}
}

// Answer copies the answer for each key of a chunk to its row of results, and 0 to the other rows.
func (r Rows) Answer(results, found []byte) {
	results = results[r.First:][:r.N]
	if r.allKeys() {
		copy(results, found)
		return
	}
	clear(results)
	keys := r.keys
	for _, answer := range found {
		results[bits.TrailingZeros64(keys)] = answer
		keys &= keys - 1
	}
}
