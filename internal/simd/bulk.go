//go:build amd64 || arm64

package simd

// The assembly for these takes whole steps of this many bytes, at least one.
const step = 64

//go:noescape
func or(dst, src *uint64, steps int)

//go:noescape
func and(dst, src *uint64, steps int)

//go:noescape
func popCount(words *uint64, steps int) uint64

//go:noescape
func mergeRegisters(dst, src *byte, steps int)

//go:noescape
func prefetchBits(words *uint64, bits uint64, hashes []uint64)

func stepsIn(bytes int) int {
	if !Enabled() {
		return 0
	}
	return bytes / step
}

// Or does dst[i] |= src[i].
func Or(dst, src []uint64) (done int) {
	steps := stepsIn(8 * min(len(dst), len(src)))
	if steps > 0 {
		or(&dst[0], &src[0], steps)
	}
	return steps * step / 8
}

// And does dst[i] &= src[i].
func And(dst, src []uint64) (done int) {
	steps := stepsIn(8 * min(len(dst), len(src)))
	if steps > 0 {
		and(&dst[0], &src[0], steps)
	}
	return steps * step / 8
}

// PopCount counts the set bits of words[:done].
func PopCount(words []uint64) (count uint64, done int) {
	steps := stepsIn(8 * len(words))
	if steps > 0 {
		count = popCount(&words[0], steps)
	}
	return count, steps * step / 8
}

// MergeRegisters merges the sketch register src[i] into dst[i].
func MergeRegisters(dst, src []byte) (done int) {
	steps := stepsIn(min(len(dst), len(src)))
	if steps > 0 {
		mergeRegisters(&dst[0], &src[0], steps)
	}
	return steps * step
}

// PrefetchBits starts loading, for each hash, the line of words that holds bit hash*bits/2^64.
func PrefetchBits(words []uint64, bits uint64, hashes []uint64) {
	if len(hashes) > 0 {
		prefetchBits(&words[0], bits, hashes)
	}
}
