package bloom

const hasKernels = true

// setHash adds one hash to a filter of either layout.
//
//go:noescape
func setHash(filter *table, hash uint64)

// testHash looks one hash up.
//
//go:noescape
func testHash(filter *table, hash uint64) bool

// setShort is setHash for the XXH3-64 of a key of 4 to 8 bytes.
//
//go:noescape
func setShort(filter *table, key string)

// testShort is testHash for the XXH3-64 of a key of 4 to 8 bytes.
//
//go:noescape
func testShort(filter *table, key string) bool

// setRound makes the next probes of each hash in a classic filter, and leaves the hash ready for
// the probe after those, which it can prefetch. Here and below, hashes is not empty.
//
//go:noescape
func setRound(filter *table, hashes []uint64, probes uint32, prefetch bool)

// testRound is the lookup that matches setRound. It moves the hashes that have only hit, and their
// owners, to the front, and returns how many they are.
//
//go:noescape
func testRound(filter *table, hashes []uint64, probes uint32, prefetch bool, owners *byte) (kept int)

// setBlocks adds hashes to a blocked filter. It prefetches the block of ahead[i] as it adds
// hashes[i], so ahead must be at least as long.
//
//go:noescape
func setBlocks(filter *table, hashes []uint64, ahead *uint64)

// testBlocks is the lookup that matches setBlocks. It writes 1 or 0 to results[i].
//
//go:noescape
func testBlocks(filter *table, hashes []uint64, ahead *uint64, results *byte) (hits int)

//go:noescape
func gatherProbes(filter *table, hashes []uint64, results *byte) (hits int)
