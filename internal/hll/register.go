package hll

import (
	"math/bits"

	"xtcprob/internal/mem"
	"xtcprob/internal/simd"
)

// The top bits of a hash choose a register, and its rank is one plus the leading zeros of the rest.
// A register is 0 until it sees a hash. Then it is 4*(u+2) for the highest rank u that it has seen,
// plus 2 if it has seen u-1, plus 1 if it has seen u-2 (Ertl, UltraLogLog, 2024).

// levelOffset is the 2 above: a register's level, its top six bits, less its highest rank.
const levelOffset = 2

// split returns the index of a hash's register among m, and the register that this hash alone makes.
func split(hash, m uint64) (index uint64, register uint) {
	index, hash = bits.Mul64(hash, m)
	return index, uint(4 * (bits.LeadingZeros64(hash|m/2) + (1 + levelOffset)))
}

// carried[(old-new)%512] is what the larger of a register and a lone new rank learns from the other.
var carried = [512]byte{4: 2, 2, 2, 2, 1, 1, 1, 1, 512 - 8: 1, 1, 1, 1, 2, 2, 3, 3}

// raised is merged for a new register with no spare bits set, in fewer steps.
func raised(old, new uint) byte { return byte(max(old, new)) | carried[(old-new)%512] }

// merged is the register that has seen the ranks of both.
func merged(a, b byte) byte {
	const learned = "\x03\x02\x01\x00\x03\x03\x02\x02\x01\x01\x01\x01\x00\x00\x00\x00"
	hi, lo := max(a, b), min(a, b)
	return hi | learned[min((hi|3)-lo, 15)]
}

// raise is at the limit of what the compiler inlines.
func raise(registers []byte, hash uint64) {
	index, register := split(hash, uint64(len(registers)))
	old := mem.At(registers, index)
	*old = raised(uint(*old), register)
}

func raiseAll(registers []byte, hashes []uint64) {
	for _, hash := range hashes[simd.AddHashes(registers, hashes, &carried):] {
		raise(registers, hash)
	}
}

func mergeRegisters(dst, src []byte) {
	for i := simd.MergeRegisters(dst, src); i < len(src); i++ {
		dst[i] = merged(dst[i], src[i])
	}
}

// possible reports whether adds can make this register.
func possible(register byte, precision int) bool {
	switch rank := int(register/4) - levelOffset; {
	case rank < 1:
		return register == 0
	case rank == 1:
		return register&3 == 0
	case rank == 2:
		return register&1 == 0
	default:
		return rank <= 65-precision
	}
}
