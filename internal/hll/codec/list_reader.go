package codec

import (
	"math/bits"

	"xtcprob/internal/format"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/mem"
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
	done       int      // items read
	previous   uint32   // the last of them, or 0
	bits       listBits // of a compressed list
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
		ok = fault == format.NoFault && len(p.Bytes) < itemSize*r.Len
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
		kept := r.buffer[:r.kept]
		r.kept = 0
		return kept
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
	if r.shape.entries {
		return validEntries(items, previous, r.shape.indexBits)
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

func validEntries(entries []uint32, previous uint32, precision int) bool {
	const anyValue = 1<<entryValueBits - 1
	if previous != 0 {
		previous |= anyValue
	}
	for _, entry := range entries {
		if entry <= previous || !register.PossibleInUse(byte(entry), precision) {
			return false
		}
		previous = entry | anyValue
	}
	return previous>>entryValueBits < 1<<precision
}
