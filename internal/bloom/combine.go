package bloom

import (
	"math/bits"
	"sync/atomic"

	"xtcprob/internal/bitset"
	"xtcprob/internal/errs"
	"xtcprob/internal/mem"
)

// Copy makes an independent filter with the same options and keys.
func (f *Filter) Copy() (*Filter, errs.Code) {
	if f.set != nil {
		return f.copyFingerprints()
	}
	var p plan
	f.describe(&p)
	twin, code := build(&p, nil)
	if code != errs.OK {
		return nil, code
	}
	for i := range p.count - 1 {
		older := twin.stageAt(i)
		older.combine(unite, f.stageAt(i), 0, len(older.words))
	}
	twin.combineNewest(unite, &f.table)
	return twin, errs.OK
}

// Merge adds the keys of src.
func (f *Filter) Merge(src *Filter) errs.Code {
	if f.flags&Concurrent != 0 {
		return f.combine(src, uniteAtomic)
	}
	return f.combine(src, unite)
}

// Intersect keeps the keys that src holds too. No other thread may be using f.
func (f *Filter) Intersect(src *Filter) errs.Code { return f.combine(src, intersect) }

// An operation is a constant, not a function, because the direct build allows no indirect calls.
type operation int

const (
	unite operation = iota
	uniteAtomic
	intersect
	intersectSparsely
)

// suit returns the form of op that stores to no word which stays zero, if the table needs that.
func (f *Filter) suit(op operation) operation {
	switch {
	case !f.onSmallPages():
		return op
	case op == intersect:
		return intersectSparsely
	}
	return uniteAtomic
}

// combine refuses a growing Bloom filter, whose rate would not survive a union with other keys.
func (f *Filter) combine(src *Filter, op operation) errs.Code {
	switch {
	case f.set != nil && src.set != nil && f.hasher == src.hasher:
		return f.combineFingerprints(src.set, op)
	case f.grows() || src.grows() || f.hasher != src.hasher || f.blocked != src.blocked:
		return errs.Invalid
	case f.geometry == src.geometry:
		f.combineNewest(op, &src.table)
	case f.capacity == src.capacity && f.rate == src.rate && f.probes == 1 && src.probes == 1:
		// Up to release 1.1, the same options made a smaller filter for a rate above 0.5.
		f.combineRescaled(f.suit(op), &src.table)
		f.finishPagingIfDense()
	default:
		return errs.Invalid
	}
	return errs.OK
}

// combineRescaled takes tables with one probe. There each bit stands for a range of hashes, so src
// counts as having a bit of t if it has any whose range overlaps.
func (t *table) combineRescaled(op operation, src *table) {
	for at := range t.words {
		var word [1]uint64
		for bit := 64 * uint64(at); bit < min(64*uint64(at+1), t.bits); bit++ {
			last := min(rescale(bit+1, t.bits, src.bits), src.bits-1)
			for theirs := rescale(bit, t.bits, src.bits); theirs <= last; theirs++ {
				word[0] |= src.bit(theirs) << (bit % 64)
			}
		}
		op.apply(t.words[at:][:1], word[:])
	}
}

func rescale(bit, from, to uint64) uint64 {
	high, low := bits.Mul64(bit, to)
	scaled, _ := bits.Div64(high, low, from)
	return scaled
}

func (t *table) bit(i uint64) uint64 {
	if t.concurrent {
		return atomic.LoadUint64(&t.words[i/64]) >> (i % 64) & 1
	}
	return t.words[i/64] >> (i % 64) & 1
}

func (f *Filter) combineNewest(op operation, src *table) {
	f.table.combine(f.suit(op), src, 0, f.sampleEnd())
	f.finishPagingIfDense()
	f.table.combine(f.suit(op), src, f.sampleEnd(), len(f.words))
}

func (t *table) combine(op operation, src *table, from, to int) {
	var buffer mem.ReadBuffer
	for at := from; at < to; {
		words := src.read(at, to, &buffer)
		op.apply(t.words[at:][:len(words)], words)
		at += len(words)
	}
}

func (op operation) apply(dst, src []uint64) {
	switch op {
	case unite:
		bitset.Or(dst, src)
	case intersect:
		bitset.And(dst, src)
	case uniteAtomic:
		for i, word := range src {
			if word != 0 {
				setAtomic(&dst[i], word)
			}
		}
	case intersectSparsely:
		for i, word := range dst {
			if word != 0 {
				dst[i] = word & src[i]
			}
		}
	}
}
