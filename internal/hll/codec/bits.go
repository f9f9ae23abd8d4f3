package codec

import "encoding/binary"

// Bit i of a stream is bit i%8 of byte i/8, and a number's lowest bit comes first.

// bitsAt returns at least 57 bits from bit `at` on, or 64 from the start of a byte. Bits beyond the
// end are 0.
func bitsAt(data []byte, at int) uint64 {
	first := at >> 3
	if first+8 <= len(data) {
		return binary.LittleEndian.Uint64(data[first:]) >> (at & 7)
	}
	return lastBytes(data, first) >> (at & 7)
}

func lastBytes(data []byte, first int) (word uint64) {
	if len(data) >= 8 {
		return binary.LittleEndian.Uint64(data[len(data)-8:]) >> (8 * uint(first+8-len(data)))
	}
	for i := len(data) - 1; i >= first; i-- {
		word = word<<8 | uint64(data[i])
	}
	return word
}

// setBits sets the 1 bits of a number of at most 57 bits, from bit `at` on.
func setBits(data []byte, at int, number uint64) {
	for i, rest := at>>3, number<<(at&7); rest != 0; i, rest = i+1, rest>>8 {
		data[i] |= byte(rest)
	}
}
