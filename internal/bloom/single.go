package bloom

import "xtcprob/internal/hashing"

// The calls for one key. In the direct build on amd64, entries_amd64.s takes most of them first.

// A call that the compiler does not inline costs a short key much of its time. So each of these
// chooses the layout itself, and a Go program's usual call goes straight to the kernel.

// Add inserts key.
func (f *Filter) Add(key string) {
	if hasKernels && f.entriesAdd && f.hasher.Seed == 0 {
		addHash(&f.table, hashing.Plain(key))
		return
	}
	switch sum := f.hasher.Key(key); {
	case f.set != nil:
		f.set.Add(sum)
	case f.grows():
		f.testAndGrow(sum)
	case f.onSmallPages():
		f.testAndAdd(sum)
	default:
		f.table.add(sum)
	}
}

// MayContain is false only for a key that was never added.
func (f *Filter) MayContain(key string) bool {
	if hasKernels && f.entriesLookUp && f.hasher.Seed == 0 {
		return hasHash(&f.table, hashing.Plain(key))
	}
	sum := f.hasher.Key(key)
	switch {
	case f.set != nil:
		return f.set.Has(sum)
	case f.grows():
		return f.anyStageHas(sum)
	}
	return f.table.has(sum)
}

// TestAndAdd inserts key, and returns what MayContain would have before. The exception is a filter with
// fingerprints that has run out of memory, which reports only the keys that it holds.
func (f *Filter) TestAndAdd(key string) bool { return f.testAndAdd(f.hasher.Key(key)) }

func (f *Filter) testAndAdd(sum hashing.Sum) bool {
	switch {
	case f.set != nil:
		return f.set.Add(sum)
	case f.grows():
		return f.testAndGrow(sum)
	case f.table.has(sum):
		return true
	}
	f.table.add(sum)
	f.noteAdds(1) // Repeats do not count, so threads that bring only those write nothing.
	return false
}

// AddInteger is Add for an id or the caller's own hash.
func (f *Filter) AddInteger(id uint64) {
	sum := f.hasher.ID(id)
	if f.grows() || f.onSmallPages() {
		f.testAndAdd(sum)
	} else {
		f.table.add(sum)
	}
}

// MayContainInteger is MayContain for an id or the caller's own hash.
func (f *Filter) MayContainInteger(id uint64) bool {
	sum := f.hasher.ID(id)
	switch {
	case f.set != nil:
		return f.set.Has(sum)
	case f.grows():
		return f.anyStageHas(sum)
	}
	return f.table.has(sum)
}
