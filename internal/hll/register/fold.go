package register

import "math/bits"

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
