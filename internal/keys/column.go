// Package keys reads a column of keys, in any of its shapes, as chunks of hashes. Every batch call
// on a filter or a sketch goes through it.
package keys

import (
	"math"
	"math/bits"
	"unsafe"

	"xtcprob/internal/hashing"
)

// Shape has the values of xtc_prob_shape_t.
type Shape uint32

const (
	Spans Shape = iota
	Fixed
	Offsets32
	Offsets64
	IDs
	// Slices is for Go alone. Data is an array of []byte, and Offsets is a Scratch.
	Slices
)

// A Scratch holds the rows of one chunk as the kernels read them.
type Scratch [hashing.ChunkSize]Span

// A Column describes the rows First to First+N-1 of the caller's arrays, as xtc_prob_column_t does.
type Column struct {
	Shape                Shape
	First, N             int
	Data, Offsets, Valid unsafe.Pointer
	Width                int
}

// OfStrings is the column of those keys.
func OfStrings(keys []string) Column {
	return Column{Shape: Spans, N: len(keys), Data: unsafe.Pointer(unsafe.SliceData(keys))}
}

// A Span is xtc_prob_key_t, which is also how Go lays out a string.
type Span struct {
	Data   unsafe.Pointer
	Length int
}

// IsKey refuses a null pointer with a length, and a length that no object can have.
func (s Span) IsKey() bool { return s.Length >= 0 && (s.Data != nil || s.Length == 0) }

// Key is unsafe.String less the checks that IsKey has made.
func (s Span) Key() string { return *(*string)(unsafe.Pointer(&s)) }

// WellFormed reports whether every row lies in memory that could exist. Only then may it be read.
func (c *Column) WellFormed() bool {
	end := c.First + c.N
	switch {
	case c.Shape > IDs || c.First < 0 || c.N < 0 || end < 0:
		return false
	case c.N == 0:
		return true
	case c.Valid != nil && !fits(c.Valid, (end-1)/8+1, 1):
		return false
	}
	switch c.Shape {
	case Spans:
		return fits(c.Data, end, int(unsafe.Sizeof(Span{})))
	case Fixed:
		return fits(c.Data, end, c.Width)
	case Offsets32:
		return wellFormedOffsets[int32](c)
	case Offsets64:
		return wellFormedOffsets[int64](c)
	}
	return fits(c.Data, end, 8)
}

// fits reports whether n elements of that size could begin at start. None fit at a null pointer.
func fits(start unsafe.Pointer, n, size int) bool {
	overflow, bytes := bits.Mul(uint(n), uint(size))
	return n >= 0 && size >= 0 && overflow == 0 && bytes <= min(uint(-uintptr(start)), math.MaxInt)
}

func wellFormedOffsets[Offset int32 | int64](c *Column) bool {
	end := c.First + c.N
	if !fits(c.Offsets, end+1, int(unsafe.Sizeof(Offset(0)))) {
		return false
	}
	offsets := unsafe.Slice((*Offset)(c.Offsets), end+1)[c.First:]
	previous := Offset(0)
	for _, offset := range offsets {
		if offset < previous {
			return false
		}
		previous = offset
	}
	// Keys that are all empty need no data.
	return previous == offsets[0] || int64(previous) <= math.MaxInt && fits(c.Data, int(previous), 1)
}

func element[T any](array unsafe.Pointer, i int) *T {
	return (*T)(unsafe.Add(array, i*int(unsafe.Sizeof(*(*T)(nil)))))
}

// span returns a row of any shape but IDs.
func (c *Column) span(row int) Span {
	var from, to int
	switch c.Shape {
	case Spans:
		return *element[Span](c.Data, row)
	case Slices:
		return *(*Span)(unsafe.Pointer(element[[]byte](c.Data, row)))
	case Fixed:
		from, to = row*c.Width, (row+1)*c.Width
	case Offsets32:
		from, to = int(*element[int32](c.Offsets, row)), int(*element[int32](c.Offsets, row+1))
	case Offsets64:
		from, to = int(*element[int64](c.Offsets, row)), int(*element[int64](c.Offsets, row+1))
	}
	if from == to {
		return Span{}
	}
	return Span{unsafe.Add(c.Data, from), to - from}
}

// locate tells a kernel where the rows from `from` on lie. It takes any shape but IDs.
func (c *Column) locate(rows *hashing.Rows, from int) {
	switch c.Shape {
	case Spans:
		rows.Spans = unsafe.Pointer(element[Span](c.Data, from))
	case Slices:
		c.dropCapacities(from)
		rows.Spans = c.Offsets
	case Fixed:
		rows.Data, rows.Width = unsafe.Add(c.Data, from*c.Width), c.Width
	case Offsets32:
		rows.Data, rows.Offsets32 = c.Data, unsafe.Pointer(element[int32](c.Offsets, from))
	case Offsets64:
		rows.Data, rows.Offsets64 = c.Data, unsafe.Pointer(element[int64](c.Offsets, from))
	}
}

func (c *Column) dropCapacities(from int) {
	scratch := (*Scratch)(c.Offsets)[:min(c.First+c.N-from, hashing.ChunkSize)]
	for i := range scratch {
		scratch[i] = *(*Span)(unsafe.Pointer(element[[]byte](c.Data, from+i)))
	}
}

// notNull has a bit for each of n rows from `from` on, where n is between 1 and 64.
func (c *Column) notNull(from, n int) uint64 {
	all := ^uint64(0) >> (64 - uint(n))
	if c.Valid == nil {
		return all
	}
	rows := uint64(*element[byte](c.Valid, from/8)) >> (from % 8)
	for have := 8 - from%8; have < n; have += 8 {
		rows |= uint64(*element[byte](c.Valid, (from+have)/8)) << have
	}
	return rows & all
}
