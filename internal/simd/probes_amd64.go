package simd

// HasProbes reports whether the kernels of this file may be called. They are most of a single
// call's time, so a filter asks once, when it is made, and they do not check for themselves.
func HasProbes() bool { return Enabled() }

// Set adds one hash to a filter of either layout.
//
//go:noescape
func Set(filter *Filter, hash uint64)

// Test looks one hash up.
//
//go:noescape
func Test(filter *Filter, hash uint64) bool

// SetShort is Set for the XXH3-64 of a key of 4 to 8 bytes.
//
//go:noescape
func SetShort(filter *Filter, key string)

// TestShort is Test for the XXH3-64 of a key of 4 to 8 bytes.
//
//go:noescape
func TestShort(filter *Filter, key string) bool

// SetRound makes the next probes of each hash in a classic filter, and leaves the hash ready for
// the probe after those, which it can prefetch. Here and below, hashes is not empty.
//
//go:noescape
func SetRound(filter *Filter, hashes []uint64, probes uint32, prefetch bool)

// TestRound is the lookup that matches SetRound. It moves the hashes that have only hit, and their
// owners, to the front, and returns how many they are.
//
//go:noescape
func TestRound(filter *Filter, hashes []uint64, probes uint32, prefetch bool, owners *byte) (kept int)

// SetBlocks adds hashes to a blocked filter. It prefetches the block of ahead[i] as it adds
// hashes[i], so ahead must be at least as long.
//
//go:noescape
func SetBlocks(filter *Filter, hashes []uint64, ahead *uint64)

// TestBlocks is the lookup that matches SetBlocks. It writes 1 or 0 to results[i].
//
//go:noescape
func TestBlocks(filter *Filter, hashes []uint64, ahead *uint64, results *byte) (hits int)
