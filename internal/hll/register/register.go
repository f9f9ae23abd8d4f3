// Package register is the sketch's array of one-byte registers: how a hash raises one, and how two
// arrays merge, fold and are tallied. The layout is part of the stored format: see docs/format.md.
//
// The top bits of a hash choose a register, and its rank is one plus the leading zeros of the rest.
// A register is 0 until it sees a hash. Then it is 4*(u+2) for the highest rank u that it has seen,
// plus 2 if it has seen u-1, plus 1 if it has seen u-2 (Ertl, UltraLogLog, 2024).
package register

import "math/bits"

// LevelOffset is the 2 above: a register's level, its top six bits, less its highest rank.
const LevelOffset = 2

// Split returns the index of a hash's register among m, and the register that this hash alone makes.
func Split(hash, m uint64) (index uint64, register uint) {
	index, hash = bits.Mul64(hash, m)
	return index, uint(4 * (bits.LeadingZeros64(hash|m/2) + (1 + LevelOffset)))
}

// Possible reports whether adds can make this register.
func Possible(register byte, precision int) bool {
	return register == 0 || PossibleInUse(register, precision)
}

func highest(precision int) byte { return byte(4*(65-precision+LevelOffset) + 3) }

// PossibleInUse is Possible for a register that must not be empty. It has no branch that depends
// on which possible register that is.
func PossibleInUse(register byte, precision int) bool {
	// Below rank 3, a register has no spare bit for a rank that does not exist.
	const impossible uint32 = (1<<20 - 1) &^ (1<<12 | 1<<16 | 1<<18)
	return uint64(impossible)>>register&1 == 0 && register <= highest(precision)
}

// carried[256+old-new] is what the larger of a register and a lone new rank learns from the other.
var carried = [512]byte{256 - 8: 1, 1, 1, 1, 2, 2, 3, 3, 256 + 4: 2, 2, 2, 2, 1, 1, 1, 1}

// raised is Merged for a new register with no spare bits set, in fewer steps.
func raised(old, new uint) byte { return byte(max(old, new)) | carried[(256+old-new)%512] }

// Raise records a hash.
func Raise(registers []byte, hash uint64) {
	index, register := Split(hash, uint64(len(registers)))
	registers[index] = raised(uint(registers[index]), register)
}

// From 2^SettlingBits additions per register on, most of them change nothing.
const SettlingBits = 4

// RaiseOne is Raise for a call that adds one key, after so many additions. It ORs into rises by how
// much the register rose. A store whose address depends on a hash can hold up the next call's loads,
// so it is skipped when it changes nothing, but only once that branch is mostly predicted.
func RaiseOne(registers []byte, hash, additions uint64, rises *uint64) {
	index, register := Split(hash, uint64(len(registers)))
	old := registers[index]
	now := raised(uint(old), register)
	if additions>>SettlingBits < uint64(len(registers)) || now != old {
		registers[index] = now
		*rises |= uint64(now - old)
	}
}

func raiseAllPortable(registers []byte, hashes []uint64) {
	for _, hash := range hashes {
		Raise(registers, hash)
	}
}
