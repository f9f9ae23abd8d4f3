package simd

//go:noescape
func setBlocks(words, hashes []uint64, ahead *uint64)

//go:noescape
func testBlocks(words, hashes []uint64, ahead *uint64, results *byte) int

// SetBlocks adds hashes to the blocked filter words. It prefetches the block of ahead[i] as it
// adds hashes[i], so ahead must be at least as long.
func SetBlocks(words, hashes, ahead []uint64) (done int) {
	if len(hashes) == 0 || !Enabled() {
		return 0
	}
	setBlocks(words, hashes, &ahead[:len(hashes)][0])
	return len(hashes)
}

// TestBlocks is the lookup that matches SetBlocks. It writes 1 or 0 to results[i].
func TestBlocks(words, hashes, ahead []uint64, results []byte) (hits, done int) {
	n := len(hashes)
	if n == 0 || !Enabled() {
		return 0, 0
	}
	return testBlocks(words, hashes, &ahead[:n][0], &results[:n][0]), n
}
