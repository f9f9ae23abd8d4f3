package register

import "xtcprob/internal/cpu"

// learned[(high|3)-low] is the spare bits that the higher of two registers gains from the lower.
var learned = [16]byte{3, 2, 1, 0, 3, 3, 2, 2, 1, 1, 1, 1}

// Merged is the register that has seen the ranks of both.
func Merged(a, b byte) byte {
	high, low := max(a, b), min(a, b)
	return high | learned[min((high|3)-low, 15)]
}

// Merge merges src[i] into dst[i] for all of src.
func Merge(dst, src []byte) {
	const step = 64
	dst = dst[:len(src)]
	done := 0
	if steps := len(src) / step; steps > 0 && cpu.HasKernels() {
		mergeSteps(&dst[0], &src[0], steps, &learned)
		done = steps * step
	}
	for i := done; i < len(src); i++ {
		dst[i] = Merged(dst[i], src[i])
	}
}
