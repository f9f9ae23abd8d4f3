package codec

import (
	"encoding/binary"
	"math/bits"

	"xtcprob/internal/format"
	"xtcprob/internal/hll/register"
)

// A compressed list is a Rice code of the gaps between indexes. The low bits of all the gaps come
// first. Then come each gap's high part and each item's value, in unary. Keeping the two apart
// lets a reader find one item without waiting for the length of the last.

// A listShape holds the widths of a list's fields.
type listShape struct {
	entries                       bool
	indexBits, valueBits, lowBits int
}

func shapeOf(plain Encoding, precision, count int) listShape {
	shape := listShape{indexBits: tokenIndexBits, valueBits: tokenRankBits}
	if plain == Entries {
		shape = listShape{entries: true, indexBits: precision, valueBits: entryValueBits}
	}
	// The mean gap, rounded down to a power of two.
	shape.lowBits = shape.indexBits - bits.Len(uint(max(count, 1)-1))
	return shape
}

// spareBitsMark is the unary number that announces a register with a spare bit set. Few have one
// while most are empty, so it takes the place of a code that is as rare.
const spareBitsMark = 3

// A listWriter compresses a list, or only measures it.
type listWriter struct {
	shape          listShape
	count          int
	out            []byte // zeroed, or nil to measure
	lowAt, unaryAt int
	least          uint32 // the lowest index that the next item can have
}

func (w *listWriter) begin(shape listShape, count int, out []byte) {
	*w = listWriter{shape: shape, count: count, unaryAt: count * shape.lowBits}
	if out != nil {
		clear(out)
		w.out = format.PutVarint(out, count)
	}
}

func (w *listWriter) size() int { return format.VarintSize(w.count) + (w.unaryAt+7)/8 }

func (w *listWriter) add(items []uint32) {
	lowBits, valueBits := uint(w.shape.lowBits)%32, uint(w.shape.valueBits)%32
	for _, item := range items {
		index, value := item>>valueBits, item&(1<<valueBits-1)
		gap := index - w.least
		if w.out != nil {
			setBits(w.out, w.lowAt, uint64(gap&(1<<lowBits-1)))
			w.lowAt += int(lowBits)
		}
		w.putUnary(gap >> lowBits)
		if w.least = index; w.shape.entries {
			w.least++
			w.putEntryValue(value)
		} else {
			w.putUnary(value - 1)
		}
	}
}

func (w *listWriter) putEntryValue(value uint32) {
	rank, spare := value/4-register.LevelOffset, value%4
	if spare == 0 {
		w.putUnary(rank - (rank-spareBitsMark-1)>>31) // Ranks from 1, which skip the mark.
		return
	}
	w.putUnary(spareBitsMark)
	w.putUnary(rank - 2)
	w.putUnary(spare - 1)
}

func (w *listWriter) putUnary(n uint32) {
	one := uint(w.unaryAt) + uint(n)
	if w.out != nil {
		w.out[one/8] |= 1 << (one % 8)
	}
	w.unaryAt = int(one + 1)
}

func (s *Source) compressList(out []byte) int {
	size := s.writeList(nil)
	if size <= len(out) {
		s.writeList(out[:size])
	}
	return size
}

//go:noinline // to keep the buffer out of its callers' frames
func (s *Source) writeList(out []byte) int {
	var writer listWriter
	var buffer ListBuffer
	count := s.Size / itemSize
	writer.begin(shapeOf(s.Encoding, s.precision, count), count, out)
	for at := 0; count > 0; {
		items := s.items(&at, &buffer)
		writer.add(items)
		count -= len(items)
	}
	return writer.size()
}

// nextEntries collects the registers in use from `at` on, until the buffer could overflow.
func nextEntries(registers []byte, at *int, buffer *ListBuffer) []uint32 {
	const low7 = 0x7f7f7f7f7f7f7f7f
	n, from := 0, *at
	for ; from < len(registers) && n+8 <= len(buffer); from += 8 {
		word := binary.LittleEndian.Uint64(registers[from:])
		for used := (word&low7 + low7 | word) &^ low7; used != 0; used &= used - 1 {
			index := from + bits.TrailingZeros64(used)/8
			buffer[n] = uint32(index)<<entryValueBits | uint32(registers[index])
			n++
		}
	}
	*at = from
	return buffer[:n]
}
