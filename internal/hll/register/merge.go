package register

import (
	"math/bits"

	"xtcprob/internal/cpu"
)

// learned[(high|3)-low] is the spare bits that the higher of two registers gains from the lower.
var learned = [16]byte{3, 2, 1, 0, 3, 3, 2, 2, 1, 1, 1, 1}

// Merged is the register that has seen the ranks of both.
func Merged(a, b byte) byte {
	// By masks, because the compiler turns a min or max that leads to an index into a branch.
	swap := (a ^ b) & byte((int(a)-int(b))>>8)
	high, low := a^swap, b^swap
	distance := int(high|3) - int(low)
	return high | learned[distance&15]&byte((distance-16)>>8)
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

// Fold merges src, whose first index is `from`, into registers with `drop` fewer index
// bits. The dropped bits become the start of the run of zeros that gives the rank.
func Fold(dst, src []byte, from, drop int) {
	for i, register := range src {
		if register == 0 {
			continue
		}
		index := uint(from + i)
		if dropped := index % (1 << drop); dropped == 0 {
			register += byte(4 * drop)
		} else {
			register = byte(4 * (drop - bits.Len(dropped) + 1 + LevelOffset))
		}
		dst[index>>drop] = Merged(dst[index>>drop], register)
	}
}
