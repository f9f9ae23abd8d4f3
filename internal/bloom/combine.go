package bloom

import (
	"xtcprob/internal/bitset"
	"xtcprob/internal/errs"
	"xtcprob/internal/mem"
)

// Copy makes an independent filter with the same options and keys.
func (f *Filter) Copy() (*Filter, errs.Code) {
	var p plan
	f.describe(&p)
	twin, code := build(&p, nil)
	if code == errs.OK {
		for i := range p.count {
			twin.stageAt(i).combine(unite, &f.stageAt(i).table)
		}
	}
	return twin, code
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
)

// combine refuses a growing filter, whose rate would not survive a union with other keys.
func (f *Filter) combine(src *Filter, op operation) errs.Code {
	if f.grows() || src.grows() || f.geometry != src.geometry || f.hasher != src.hasher || f.blocked != src.blocked {
		return errs.Invalid
	}
	f.table.combine(op, &src.table)
	return errs.OK
}

func (t *table) combine(op operation, src *table) {
	var buffer mem.Snapshot
	for at := 0; at < len(t.words); {
		words := src.read(at, len(t.words), &buffer)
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
			setAtomic(&dst[i], word)
		}
	}
}
