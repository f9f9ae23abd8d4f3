//go:build !amd64

package simd

// These kernels exist for amd64 alone. Elsewhere, the callers' Go code does everything.

func HashWords(keys string, width int, secret uint64, hashes []uint64) (done int) { return 0 }
func AddHashes(registers []byte, hashes []uint64, carried *[512]byte) (done int)  { return 0 }
func CountLevels(registers []byte, levels *Levels) (done int)                     { return 0 }
func SetBlocks(words, hashes, ahead []uint64) (done int)                          { return 0 }
func TestBlocks(words, hashes, ahead []uint64, results []byte) (hits, done int)   { return 0, 0 }
