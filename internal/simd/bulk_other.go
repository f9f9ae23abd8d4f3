//go:build !amd64 && !arm64

package simd

// On these CPUs, the callers' Go code does everything.

func cpuHasVectors() bool { return false }

func Or(dst, src []uint64) (done int)                           { return 0 }
func And(dst, src []uint64) (done int)                          { return 0 }
func PopCount(words []uint64) (count uint64, done int)          { return 0, 0 }
func MergeRegisters(dst, src []byte) (done int)                 { return 0 }
func PrefetchBits(words []uint64, bits uint64, hashes []uint64) {}
