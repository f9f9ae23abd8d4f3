package bloom

import "xtcprob/internal/hashing"

const (
	hasKernels = true
	golden     = hashing.Golden
)

// laneFields pick out the six bits that laneBit shifts down for each lane, since shifts by varying
// amounts are slow on early AMD Zen. The first row names the two bytes that hold them: for lanes 0
// to 3 in the lowest quarter of each word, and for lanes 4 to 7 in the highest. The second row
// multiplies them to the top of that quarter. The 64 brings the lowest quarter's down again, and the 1
// is the bit.
//
//lint:ignore U1000 the kernels read it
var laneFields = [...]uint64{
	0x0403<<48 | 0x0706, 0x0403<<48 | 0x0706, 0x0302<<48 | 0x0605, 0x0201<<48 | 0x0504,
	1<<48 | 1, 64<<48 | 64, 16<<48 | 16, 4<<48 | 4,
	64, 1,
}

// remixConstants are for the kernels that have no register to spare for them.
//
//lint:ignore U1000 the kernels read it
var remixConstants = [...]uint64{remixMultiplier, golden}

// For one 64-bit hash, in either layout.

//go:noescape
func addHash(t *table, hash uint64)

//go:noescape
func hasHash(t *table, hash uint64) bool

// For a classic table. Here and below, hashes is not empty, and found gets a 1 or 0 for each.
// addProbes and testProbes take a multiple of four hashes, and gatherProbes a multiple of eight.

//go:noescape
func addProbes(t *table, hashes []uint64)

//go:noescape
func testProbes(t *table, hashes []uint64, found *byte) (hits int)

//go:noescape
func gatherProbes(t *table, hashes []uint64, found *byte) (hits int)

//go:noescape
func testAndAddProbes(t *table, hashes []uint64, found *byte) (hits int)

//go:noescape
func addRound(t *table, hashes []uint64, prefetch bool)

//go:noescape
func testRound(t *table, from, to *chunkWords, keys uint64, probes uint32, prefetch bool) (hit uint64)

// testFirstTwo is a testRound of two probes for every key, which needs no mask to walk.
//
//go:noescape
func testFirstTwo(t *table, hashes []uint64, to *chunkWords) (hit uint64)

// For a blocked table. They take n hashes from `probed`, and prefetch the blocks of as many from `ahead`.

//go:noescape
func addBlocks(ahead *uint64, n int, t *table, probed *uint64, found *byte)

//go:noescape
func testBlocks(ahead *uint64, n int, t *table, probed *uint64, found *byte)

//go:noescape
func testAndAddBlocks(ahead *uint64, n int, t *table, probed *uint64, found *byte)

// These are rows.HashShort. For each row that they hash, they prefetch its block and take one from `probed`.

//go:noescape
func addWhileHashing(rows *hashing.Rows, hashes *chunkWords, t *table, probed *uint64, found *byte)

//go:noescape
func testWhileHashing(rows *hashing.Rows, hashes *chunkWords, t *table, probed *uint64, found *byte)

//go:noescape
func testAndAddWhileHashing(rows *hashing.Rows, hashes *chunkWords, t *table, probed *uint64, found *byte)

// probeBlocksAVX512 takes a blocked table that fits in the cache, and prefetches nothing.
//
//go:noescape
func probeBlocksAVX512(t *table, hashes *chunkWords, n int, found *byte, action Action)
