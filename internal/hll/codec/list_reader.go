package codec

import (
	"math/bits"

	"xtcprob/internal/format"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/mem"
)

// A ListBuffer is stack space for some items of a list.
type ListBuffer [256]uint32

// A ListReader yields the tokens or pairs of a payload, in ascending order.
type ListReader struct {
	// Len is the number of items.
	Len int

	shape      listShape
	compressed bool
	data       []byte
	done       int      // items read
	previous   uint32   // the last of them, or 0
	bits       listBits // of a compressed list
	buffer     ListBuffer
	waiting    int // items in buffer that Next has yet to return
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
		r.waiting = r.Len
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
	r.compressed = p.Encoding > Registers
	if r.compressed {
		var fault format.Fault
		r.Len, r.data, fault = format.Varint(p.Bytes)
		ok = fault == format.NoFault && len(p.Bytes) < itemSize*r.Len
	} else {
		r.Len, r.data, ok = len(p.Bytes)/itemSize, p.Bytes, len(p.Bytes)%itemSize == 0
	}
	if p.Encoding.Plain() == Tokens {
		ok = ok && r.Len <= p.MaxTokens
	} else if plain, _ := PlainRegisters(r.Len, 1<<p.Precision); plain != Pairs {
		ok = false
	}
	if ok {
		r.shape = shapeOf(p.Encoding.Plain(), p.Precision, r.Len)
		r.rewind()
	}
	return ok
}

func (r *ListReader) rewind() {
	r.done, r.previous = 0, 0
	if r.compressed {
		r.bits.start(r.shape, r.Len)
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
		return r.atEnd()
	}
	return !packed || twin.size() >= len(r.data)
}

// Next returns the next items, or none at the end. It checks them again, so that it is safe even
// if another process writes to the payload.
func (r *ListReader) Next() []uint32 {
	if r.done == r.Len {
		items := r.buffer[:r.waiting]
		r.waiting = 0
		return items
	}
	items := r.buffer[:min(r.Len-r.done, len(r.buffer))]
	if r.compressed && !r.decompress(items) || !r.compressed && !r.readPlain(items) {
		return nil
	}
	r.done += len(items)
	return items
}

func (r *ListReader) readPlain(items []uint32) bool {
	copy(mem.View[byte](items), r.data[itemSize*r.done:])
	if !mem.LittleEndian() {
		for i, item := range items {
			items[i] = bits.ReverseBytes32(item)
		}
	}
	return r.accept(items)
}

// accept reports whether the items are possible, and ascend from the previous one.
func (r *ListReader) accept(items []uint32) bool {
	previous := r.previous
	r.previous = items[len(items)-1]
	if r.shape.pairs {
		return validPairs(items, previous, r.shape.indexBits)
	}
	return validTokens(items, previous)
}

func validTokens(tokens []uint32, previous uint32) bool {
	for _, token := range tokens {
		if token <= previous || token%(1<<TokenRankBits)-1 >= highestRank {
			return false
		}
		previous = token
	}
	return true
}

func validPairs(pairs []uint32, previous uint32, precision int) bool {
	const anyValue = 1<<pairValueBits - 1
	if previous != 0 {
		previous |= anyValue
	}
	for _, pair := range pairs {
		if pair <= previous || !register.PossibleInUse(byte(pair), precision) {
			return false
		}
		previous = pair | anyValue
	}
	return previous>>pairValueBits < 1<<precision
}

// listBits is a place in a compressed list.
type listBits struct {
	lowAt, unaryAt int
	index          uint64 // the previous item's; -1 before the first pair
	step           uint64 // the least distance between two indexes
	common         *commonValues
}

// commonValues maps the first unary number of a value to the value. A 0 means that it is rare, or
// needs more numbers.
type commonValues [64]byte

var (
	commonTokenRanks = commonValues{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}
	commonRegisters  = commonValues{12, 16, 20, 0, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60, 64, 68}
)

func (b *listBits) start(shape listShape, count int) {
	b.lowAt, b.unaryAt, b.step, b.common = 0, count*shape.lowBits, 0, &commonTokenRanks
	if shape.pairs {
		b.step, b.common = 1, &commonRegisters
	}
	b.index = -b.step
}

// decompress fills items, and reports false at the first fault.
func (r *ListReader) decompress(items []uint32) bool {
	for len(items) > 0 {
		items = items[r.decodeCommon(items):]
		if len(items) > 0 {
			if !r.decodeItem(items[:1]) {
				return false
			}
			items = items[1:]
		}
	}
	return true
}

// decodeItem reads one item of any kind.
func (r *ListReader) decodeItem(out []uint32) bool {
	b, shape := &r.bits, &r.shape
	b.index += b.step + r.unary()<<(shape.lowBits%64) + bitsAt(r.data, b.lowAt)&(1<<(shape.lowBits%64)-1)
	b.lowAt += shape.lowBits
	var value uint64
	if shape.pairs {
		value = r.pairValue()
	} else {
		value = r.unary() + 1
	}
	out[0] = uint32(b.index<<(shape.valueBits%64) | value)
	return b.index>>(shape.indexBits%64)|value>>(shape.valueBits%64) == 0 && r.accept(out)
}

// pairValue is the inverse of putPairValue.
func (r *ListReader) pairValue() uint64 {
	rank, spare := r.unary(), uint64(0)
	if rank < spareBitsMark {
		rank++
	} else if rank == spareBitsMark {
		rank = r.unary() + 2
		spare = r.unary() + 1
		if spare > 3 {
			return tooLarge
		}
	}
	return 4*(rank+register.LevelOffset) + spare
}

// tooLarge stands for a number that could not be read. It fits in no field.
const tooLarge = 1 << 32

// unary reads the 0 bits before the next 1 bit, and returns their number.
func (r *ListReader) unary() uint64 {
	for at := r.bits.unaryAt; at < 8*len(r.data); at += 56 {
		if word := bitsAt(r.data, at); word != 0 {
			one := at + bits.TrailingZeros64(word)
			zeros := one - r.bits.unaryAt
			r.bits.unaryAt = one + 1
			return uint64(zeros)
		}
	}
	return tooLarge
}

// atEnd reports whether the last bit that was read is the last 1 bit, and lies in the last byte.
func (r *ListReader) atEnd() bool {
	return (r.bits.unaryAt+7)/8 == len(r.data) && bitsAt(r.data, r.bits.unaryAt) == 0
}

// decodeCommonPortable does what decodeItem would, for as long as the items are valid, have common
// values, and lie within one word. It returns their number.
func (r *ListReader) decodeCommonPortable(out []uint32) (done int) {
	b, shape := &r.bits, &r.shape
	for ; done < len(out); done++ {
		word := bitsAt(r.data, b.unaryAt)
		high, end := bits.TrailingZeros64(word), bits.TrailingZeros64(word&(word-1))
		value := b.common[(end-high-1)&63]
		index := b.index + b.step + uint64(high)<<(shape.lowBits&63) + bitsAt(r.data, b.lowAt)&(1<<(shape.lowBits&63)-1)
		item := uint32(index<<(shape.valueBits&63)) | uint32(value)
		if end == 64 || value == 0 || index>>(shape.indexBits&63) != 0 || item <= r.previous {
			break
		}
		out[done], r.previous = item, item
		b.index, b.lowAt, b.unaryAt = index, b.lowAt+shape.lowBits, b.unaryAt+end+1
	}
	return done
}
