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
	pairs                         bool
	indexBits, valueBits, lowBits int
}

func shapeOf(plain Encoding, precision, count int) listShape {
	shape := listShape{indexBits: TokenIndexBits, valueBits: TokenRankBits}
	if plain == Pairs {
		shape = listShape{pairs: true, indexBits: precision, valueBits: pairValueBits}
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
	lowAt, unaryAt uint
	least          uint32 // the lowest index that the next item can have
}

func (w *listWriter) begin(shape listShape, count int, out []byte) {
	*w = listWriter{shape: shape, count: count, unaryAt: uint(count * shape.lowBits)}
	if out != nil {
		clear(out)
		w.out = format.PutVarint(out, count)
	}
}

func (w *listWriter) size() int { return format.VarintSize(w.count) + int(w.unaryAt+7)/8 }

func (w *listWriter) add(items []uint32) {
	lowBits, valueBits := uint(w.shape.lowBits)%32, uint(w.shape.valueBits)%32
	at, least := w.unaryAt, w.least
	for _, item := range items {
		index, value := item>>valueBits, item&(1<<valueBits-1)
		gap := index - least
		if w.out != nil {
			setBits(w.out, w.lowAt, gap&(1<<lowBits-1))
			w.lowAt += lowBits
		}
		at = w.putUnary(at, gap>>lowBits)
		if w.shape.pairs {
			at, least = w.putPairValue(at, value), index+1
		} else {
			at, least = w.putUnary(at, value-1), index
		}
	}
	w.unaryAt, w.least = at, least
}

func (w *listWriter) putPairValue(at uint, value uint32) uint {
	rank, spare := value/4-register.LevelOffset, value%4
	if spare == 0 {
		return w.putUnary(at, rank-(rank-spareBitsMark-1)>>31) // Ranks up to the mark move down by one.
	}
	return w.putUnary(w.putUnary(w.putUnary(at, spareBitsMark), rank-2), spare-1)
}

// putUnary writes n from bit `at` on, and returns the bit after it.
func (w *listWriter) putUnary(at uint, n uint32) uint {
	at += uint(n)
	if w.out != nil {
		w.out[at/8] |= 1 << (at % 8)
	}
	return at + 1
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

// nextPairs collects the registers in use from `at` on, until the buffer could overflow. It takes
// 64 at a time, since each end of the inner loop is a mispredicted branch.
func nextPairs(registers []byte, at *int, buffer *ListBuffer) []uint32 {
	n, from := 0, *at
	for ; from < len(registers) && n+64 <= len(buffer); from += 64 {
		for used := usedAmong(registers[from:min(from+64, len(registers))]); used != 0; used &= used - 1 {
			index := from + bits.TrailingZeros64(used)
			buffer[n] = uint32(index)<<pairValueBits | uint32(registers[index])
			n++
		}
	}
	*at = from
	return buffer[:n]
}

// usedAmong sets bit i if registers[i] is not empty.
func usedAmong(registers []byte) (used uint64) {
	const low7, gatherTopBits = 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	for end := len(registers); end >= 8; end -= 8 {
		word := binary.LittleEndian.Uint64(registers[end-8 : end])
		used = used<<8 | ((word&low7+low7|word)&^low7)*gatherTopBits>>56
	}
	return used
}
