package bloom

import (
	"xtcprob/internal/bitset"
	"xtcprob/internal/errs"
	"xtcprob/internal/mem"
)

// Copy makes an independent filter with the same options and keys.
func (f *Filter) Copy() (*Filter, errs.Code) {
	options := f.options()
	twin, code := allocate(&options, f.geometry)
	if code == errs.OK {
		twin.combine(f, unite)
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

func (f *Filter) combine(src *Filter, op operation) errs.Code {
	if f.geometry != src.geometry || f.hasher != src.hasher || (f.flags^src.flags)&Blocked != 0 {
		return errs.Invalid
	}
	var buffer mem.Snapshot
	for at := 0; at < len(f.words); {
		words := src.read(at, len(f.words), &buffer)
		op.apply(f.words[at:][:len(words)], words)
		at += len(words)
	}
	return errs.OK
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
