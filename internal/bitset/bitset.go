// Package bitset has the operations on plain arrays of bits.
package bitset

import (
	"math/bits"

	"xtcprob/internal/cpu"
)

// step is how many words a kernel takes at a time.
const step = 8

func kernelSteps(words []uint64) int {
	if !cpu.HasKernels() {
		return 0
	}
	return len(words) / step
}

// Or does dst[i] |= src[i] for all of src.
func Or(dst, src []uint64) {
	dst = dst[:len(src)]
	steps := kernelSteps(src)
	if steps > 0 {
		or(&dst[0], &src[0], steps)
	}
	for i := steps * step; i < len(src); i++ {
		dst[i] |= src[i]
	}
}

// And does dst[i] &= src[i] for all of src.
func And(dst, src []uint64) {
	dst = dst[:len(src)]
	steps := kernelSteps(src)
	if steps > 0 {
		and(&dst[0], &src[0], steps)
	}
	for i := steps * step; i < len(src); i++ {
		dst[i] &= src[i]
	}
}

// Count is the number of set bits.
func Count(words []uint64) (count uint64) {
	steps := kernelSteps(words)
	if steps > 0 {
		count = popCount(&words[0], steps)
	}
	for _, word := range words[steps*step:] {
		count += uint64(bits.OnesCount64(word))
	}
	return count
}
