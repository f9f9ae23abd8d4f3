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

// setBits sets the 1 bits of a number, from bit `at` on. It works on whole words where it can, and
// always on the same ones, so that each load finds the last store.
func setBits(data []byte, at uint, number uint32) {
	first, rest := at/32*4, uint64(number)<<(at%32)
	if first+8 <= uint(len(data)) {
		words := data[first : first+8]
		binary.LittleEndian.PutUint32(words, binary.LittleEndian.Uint32(words)|uint32(rest))
		binary.LittleEndian.PutUint32(words[4:], binary.LittleEndian.Uint32(words[4:])|uint32(rest>>32))
		return
	}
	for ; rest != 0; first, rest = first+1, rest>>8 {
		data[first] |= byte(rest)
	}
}
