package bloom

import "xtcprob/internal/hashing"

// The calls for one key. Add and MayContain are small enough to inline into their C wrappers.

// Add inserts key.
func (f *Filter) Add(key string) {
	if f.inline.Takes(key) {
		addKey(&f.table, key)
	} else {
		f.hashAndAdd(key)
	}
}

// MayContain is false only for a key that was never added.
func (f *Filter) MayContain(key string) bool {
	if f.inline.Takes(key) {
		return hasKey(&f.table, key)
	}
	return f.hashAndTest(key)
}

// These two take the keys that the kernel does not hash. An inline limit above 0 means the default
// hash and a kernel that probes, so a long key can skip the choice of hash and of path.

//go:noinline
func (f *Filter) hashAndAdd(key string) {
	if f.inline != 0 {
		addHash(&f.table, hashing.Plain(key))
	} else {
		f.add(f.hasher.Key(key))
	}
}

//go:noinline
func (f *Filter) hashAndTest(key string) bool {
	if f.inline != 0 {
		return hasHash(&f.table, hashing.Plain(key))
	}
	return f.has(f.hasher.Key(key))
}

// TestAndAdd inserts key, and returns what MayContain would have before.
func (f *Filter) TestAndAdd(key string) bool { return f.testAndAdd(f.hasher.Key(key)) }

// AddInteger is Add for an id or the caller's own hash.
func (f *Filter) AddInteger(id uint64) { f.add(f.hasher.ID(id)) }

// MayContainInteger is MayContain for an id or the caller's own hash.
func (f *Filter) MayContainInteger(id uint64) bool { return f.has(f.hasher.ID(id)) }
