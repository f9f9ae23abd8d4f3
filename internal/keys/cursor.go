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
	secret  hashing.Secret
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
		c.secret.For(hasher)
	}
}

// Widen makes the chunks of a wide hash wide even for IDs, whose Sums have only one word of their own.
func (c *Cursor) Widen() { c.wide = c.hasher.Kind.Wide() }

// Next fills the chunk from the next rows. After the last of them, N is 0 and the chunk is empty.
func (c *Cursor) Next(chunk *hashing.Chunk) Rows {
	chunk.Len, chunk.Wide = 0, c.wide
	rows := Rows{First: c.next - c.column.First}
	rows.N = min(chunk.Capacity(), c.column.N-rows.First)
	if rows.N == 0 {
		return rows
	}
	rows.keys = c.column.notNull(c.next, rows.N)
	if c.column.Shape == IDs {
		c.hasher.IDs(chunk.Words[:rows.N], unsafe.Slice(element[uint64](c.column.Data, c.next), rows.N))
		for i := 0; c.wide && i < rows.N; i++ {
			chunk.Set(i, hashing.Sum{First: chunk.Words[i], Second: hashing.Golden})
		}
	} else if rows.keys != 0 {
		rows.keys = c.hashKeys(chunk, rows.keys)
	}
	c.next += rows.N
	chunk.Len = rows.N
	if !rows.allKeys() {
		closeGaps(chunk, rows.keys)
	}
	return rows
}

func (r Rows) allKeys() bool { return r.keys == 1<<uint(r.N)-1 }

// hashKeys puts each row's hash at the row's own place. It returns the rows that proved to be keys.
func (c *Cursor) hashKeys(chunk *hashing.Chunk, rows uint64) uint64 {
	left := rows
	if c.kernels {
		left = c.hashByKernel(&chunk.Words, rows)
	}
	for ; left != 0; left &= left - 1 {
		i := bits.TrailingZeros64(left)
		switch span := c.column.span(c.next + i); {
		case !span.IsKey():
			rows &^= 1 << i
		case hashing.IsIntegerSized(span.Key()) && c.hasher.Plain():
			chunk.Words[i] = hashing.IntegerSized(hashing.Word(span.Key()), span.Length)
		case c.hasher.Plain():
			chunk.Words[i] = hashing.Plain(span.Key())
		default:
			chunk.Set(i, c.hasher.Key(span.Key()))
		}
	}
	return rows
}

func (c *Cursor) hashByKernel(hashes *[hashing.ChunkSize]uint64, rows uint64) (left uint64) {
	switch column := &c.column; column.Shape {
	case Spans:
		return c.secret.Spans(hashes, rows, unsafe.Pointer(element[Span](column.Data, c.next)))
	case Offsets32:
		return c.secret.Offsets32(hashes, rows, column.Data, unsafe.Pointer(element[int32](column.Offsets, c.next)))
	case Offsets64:
		return c.secret.Offsets64(hashes, rows, column.Data, unsafe.Pointer(element[int64](column.Offsets, c.next)))
	default:
		return c.secret.Fixed(hashes, rows, unsafe.Add(column.Data, c.next*column.Width), column.Width)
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
