package format

import (
	"encoding/binary"
	"math/bits"

	"xtcprob/internal/hashing"
)

// The packed envelope is four fixed bytes, the total size, the seed unless it is 0, the payload and
// a checksum. Its parameters are a sketch's precision and encoding.

const (
	packedMagic        = "\x8aH"
	packedVersion      = 2
	packedFixedSize    = 4
	packedChecksumSize = 4
	seedSize           = 8

	lowestPrecision = 4
	seededBit       = 0x80
)

// PackedSize is the size of a packed sketch with such a payload and seed.
func PackedSize(payloadSize int, seed uint64) int {
	rest := packedFixedSize + payloadSize + packedChecksumSize
	if seed != 0 {
		rest += seedSize
	}
	return rest + VarintSize(rest+VarintSize(rest)) // The size counts its own bytes.
}

// WrapPacked puts the envelope around a payload that lies at the start of space, and returns the
// PackedSize. The payload comes first because the header's length depends on it.
func WrapPacked(space []byte, payloadSize int, hasher hashing.Hasher, precision int, encoding byte) int {
	out := space[:PackedSize(payloadSize, hasher.Seed)]
	end := len(out) - packedChecksumSize
	copy(out[end-payloadSize:], out[:payloadSize])
	copy(out, packedMagic)
	out[2] = packedVersion<<4 | encoding
	out[3] = byte(hasher.Kind<<4) | byte(precision-lowestPrecision)
	if rest := PutVarint(out[packedFixedSize:], len(out)); hasher.Seed != 0 {
		out[3] |= seededBit
		binary.LittleEndian.PutUint64(rest, hasher.Seed)
	}
	binary.LittleEndian.PutUint32(out[end:], packedChecksum(out))
	return len(out)
}

func (h *Header) decodePacked(in []byte) Fault {
	if len(in) < packedFixedSize {
		return CutShort
	}
	size, rest, fault := Varint(in[packedFixedSize:])
	if fault != NoFault {
		return fault
	}
	*h = Header{Kind: HLL, Envelope: Packed, storedVersion: uint16(in[2] >> 4), storedSize: uint64(size)}
	h.Parameters[0], h.Parameters[1] = uint64(in[3]&15)+lowestPrecision, uint64(in[2]&15)
	h.Hasher = hashing.New(hashing.Kind(in[3]&^seededBit>>4), 0)
	overhead := len(in) - len(rest) + packedChecksumSize
	if in[3]&seededBit != 0 && h.storedVersion <= packedVersion { // A later one may use the bit otherwise.
		overhead += seedSize
		if size < overhead {
			return Damaged
		}
		if len(rest) < seedSize {
			return CutShort
		}
		h.Hasher.Seed = binary.LittleEndian.Uint64(rest)
		if h.Hasher.Seed == 0 {
			return Damaged
		}
	}
	h.PayloadSize = uint64(size - overhead)
	if size < overhead || PackedSize(size-overhead, h.Hasher.Seed) != size {
		return Damaged
	}
	return NoFault
}

// packedChecksum leaves out the size, which must equal the length anyway. So a sketch in which only
// that field is damaged can be told from one that is cut short.
func packedChecksum(data []byte) uint32 {
	var sum checksum
	sum.add(data[:packedFixedSize])
	sum.add(data[packedFixedSize+VarintSize(len(data)) : len(data)-packedChecksumSize])
	return uint32(sum)
}

func packedIntact(data []byte) bool {
	return len(data) > packedFixedSize+packedChecksumSize &&
		binary.LittleEndian.Uint32(data[len(data)-packedChecksumSize:]) == packedChecksum(data)
}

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
		if i > 0 && in[i] == 0 {
			break
		}
		if in[i] < 0x80 {
			return value, in[i+1:], NoFault
		}
	}
	return 0, nil, Damaged
}
