//go:build !amd64

package bloom

const hasKernels = false

func setHash(filter *table, hash uint64)                                    {}
func testHash(filter *table, hash uint64) bool                              { return false }
func setShort(filter *table, key string)                                    {}
func testShort(filter *table, key string) bool                              { return false }
func setRound(filter *table, hashes []uint64, probes uint32, prefetch bool) {}
func testRound(filter *table, hashes []uint64, probes uint32, prefetch bool, owners *byte) (kept int) {
	return 0
}
func setBlocks(filter *table, hashes []uint64, ahead *uint64)                            {}
func testBlocks(filter *table, hashes []uint64, ahead *uint64, results *byte) (hits int) { return 0 }
func gatherProbes(filter *table, hashes []uint64, results *byte) (hits int)              { return 0 }
