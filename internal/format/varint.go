package format

import "math/bits"

// A varint holds seven bits per byte, the lowest first. The top bit says that another byte follows.

// maxVarintSize allows numbers below 2^21.
const maxVarintSize = 3

// VarintSize is the number of bytes that PutVarint writes.
func VarintSize(value int) int { return (bits.Len(uint(value)|1) + 6) / 7 }

// PutVarint writes value, and returns the space after it.
func PutVarint(out []byte, value int) []byte {
	for ; value >= 0x80; value >>= 7 {
		out[0], out = byte(value)|0x80, out[1:]
	}
	out[0] = byte(value)
	return out[1:]
}

// Varint reads a number in its shortest spelling, and returns the bytes after it.
func Varint(in []byte) (value int, rest []byte, fault Fault) {
	for i := range maxVarintSize {
		if i == len(in) {
			return 0, nil, CutShort
		}
		value |= int(in[i]&0x7f) << (7 * i)
		if in[i] < 0x80 {
			return value, in[i+1:], DamagedUnless(i == 0 || in[i] != 0)
		}
	}
	return 0, nil, Damaged
}
