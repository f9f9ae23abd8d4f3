package codec

import (
	"encoding/binary"
	"math/bits"

	"xtcprob/internal/format"
	"xtcprob/internal/hll/register"
)

// A ListBuffer is stack space for some items of a list.
type ListBuffer [256]uint32

// A ListReader yields the tokens or entries of a payload, in ascending order.
type ListReader struct {
	// Len is the number of items.
	Len int

	shape      listShape
	compressed bool
	data       []byte
	done       int         // items read
	previous   uint32      // the last of them, or 0
	unary      unaryReader // of a compressed list
	buffer     ListBuffer
	kept       int // items in buffer that Next has yet to return
}

// OpenValid starts a zero ListReader on p, and reports whether p is Valid. A list that fits in the
// buffer is decoded only once.
func (r *ListReader) OpenValid(p *Payload) bool {
	if !r.open(p) {
		return false
	}
	if p.valid {
		return true
	}
	if !r.check(p.Packed) {
		return false
	}
	if r.Len <= len(r.buffer) {
		r.kept = r.Len
	} else {
		r.rewind()
	}
	return true
}

//go:noinline // to keep the reader out of its callers' frames
func (p *Payload) validList() bool {
	var reader ListReader
	return reader.OpenValid(p)
}

func (r *ListReader) open(p *Payload) (ok bool) {
	if r.compressed = p.Encoding > Registers; r.compressed {
		var fault format.Fault
		r.Len, r.data, fault = format.Varint(p.Bytes)
		ok = fault == format.Sound && len(p.Bytes) < itemSize*r.Len
	} else {
		r.Len, r.data, ok = len(p.Bytes)/itemSize, p.Bytes, len(p.Bytes)%itemSize == 0
	}
	if p.Encoding.Plain() == Tokens {
		ok = ok && r.Len <= p.MaxTokens
	} else if plain, _ := PlainRegisters(r.Len, 1<<p.Precision); plain != Entries {
		ok = false
	}
	if ok {
		r.shape = shapeOf(p.Encoding.Plain(), p.Precision, r.Len)
		r.rewind()
	}
	return ok
}

func (r *ListReader) rewind() {
	if r.done, r.previous = 0, 0; r.compressed {
		r.unary.seek(r.data, r.Len*r.shape.lowBits)
	}
}

// check reads all the items, and reports whether they are spelled in the one right way.
func (r *ListReader) check(packed bool) bool {
	var twin listWriter
	twin.begin(r.shape, r.Len, nil)
	for r.done < r.Len {
		items := r.Next()
		if len(items) == 0 {
			return false
		}
		if packed && !r.compressed {
			twin.add(items)
		}
	}
	if r.compressed {
		return r.unary.atEnd(r.data)
	}
	return !packed || twin.size() >= len(r.data)
}

// Next returns the next items, or none at the end. It checks them again, so that it is safe even
// if another process writes to the payload.
func (r *ListReader) Next() []uint32 {
	if r.done == r.Len {
		kept := r.buffer[:r.kept]
		r.kept = 0
		return kept
	}
	items := r.buffer[:min(r.Len-r.done, len(r.buffer))]
	if !r.compressed {
		for i := range items {
			items[i] = binary.LittleEndian.Uint32(r.data[itemSize*(r.done+i):])
		}
	} else if !r.decompress(items) {
		return nil
	}
	if r.shape.entries && !validEntries(items, r.previous, r.shape.indexBits) ||
		!r.shape.entries && !validTokens(items, r.previous) {
		return nil
	}
	r.done, r.previous = r.done+len(items), items[len(items)-1]
	return items
}

func validTokens(tokens []uint32, previous uint32) bool {
	for _, token := range tokens {
		if token <= previous || token%(1<<tokenRankBits)-1 >= highestToken {
			return false
		}
		previous = token
	}
	return true
}

func validEntries(entries []uint32, previous uint32, precision int) bool {
	least := 0
	if previous != 0 {
		least = int(previous>>entryValueBits) + 1
	}
	for _, entry := range entries {
		index, value := SplitEntry(entry)
		if index < least || !register.PossibleInUse(value, precision) {
			return false
		}
		least = index + 1
	}
	return least <= 1<<precision
}

// decompress reports false if the bits run out, or an index or a rank does not fit in its field.
func (r *ListReader) decompress(items []uint32) bool {
	shape, data := &r.shape, r.data
	index := uint64(r.previous >> shape.valueBits)
	if shape.entries && r.done == 0 {
		index-- // The first entry has none before it to step over.
	}
	lowAt, lowMask := r.done*shape.lowBits, uint64(1)<<shape.lowBits-1
	for i := range items {
		index += r.unary.next(data)<<(shape.lowBits%64) | bitsAt(data, lowAt)&lowMask
		lowAt += shape.lowBits
		value := r.unary.next(data) + 1
		if shape.entries {
			index, value = index+1, r.entryValue(value-1)
		}
		if index>>(shape.indexBits%64)|value>>(shape.valueBits%64) != 0 {
			return false
		}
		items[i] = uint32(index<<(shape.valueBits%64) | value)
	}
	return true
}

// entryValue is the inverse of putEntryValue, given the first number that it wrote.
func (r *ListReader) entryValue(first uint64) uint64 {
	if first != spareBitsMark {
		rank := first + (first-spareBitsMark)>>63
		return 4 * (rank + register.LevelOffset)
	}
	rank, spare := r.unary.next(r.data)+2, r.unary.next(r.data)+1
	if spare > 3 {
		return tooLarge
	}
	return 4*(rank+register.LevelOffset) + spare
}

// tooLarge stands for a number that could not be read. It fits in no field.
const tooLarge = 1 << 32

// A unaryReader yields the number of 0 bits before each 1 bit.
type unaryReader struct {
	word  uint64 // the unread 1 bits among the 64 from `start`
	start int
	at    int // the first unread bit
}

func (u *unaryReader) seek(data []byte, at int) {
	u.start, u.at = at&^7, at
	u.word = bitsAt(data, u.start) >> (at & 7) << (at & 7)
}

func (u *unaryReader) next(data []byte) uint64 {
	if u.word == 0 && !u.refill(data) {
		return tooLarge
	}
	one := u.start + bits.TrailingZeros64(u.word)
	zeros := one - u.at
	u.word, u.at = u.word&(u.word-1), one+1
	return uint64(zeros)
}

func (u *unaryReader) refill(data []byte) bool {
	for u.word == 0 && u.start < 8*len(data) {
		u.start += 64
		u.word = bitsAt(data, u.start)
	}
	return u.word != 0
}

// atEnd reports whether the last bit that was read is the last 1 bit, and lies in the last byte.
func (u *unaryReader) atEnd(data []byte) bool { return u.word == 0 && (u.at+7)/8 == len(data) }
