package format

import (
	"encoding/binary"

	"xtcprob/internal/hashing"
)

// The packed envelope is four fixed bytes, the total size, the seed unless it is 0, the payload and
// a checksum. Its parameters are a sketch's precision and encoding.

const (
	packedMagic        = "\x8aH"
	packedFixedSize    = 4
	packedChecksumSize = 4
	seedSize           = 8

	lowestPrecision = 4
	seededBit       = 0x80

	// PackedOverhead is the most that a packed sketch's size can exceed its payload.
	PackedOverhead = packedFixedSize + MaxVarintSize + seedSize + packedChecksumSize
)

// PackedSize is the size of the packed sketch that h describes.
func (h *Header) PackedSize() int {
	rest := packedFixedSize + int(h.PayloadSize) + packedChecksumSize
	if h.Hasher.Seed != 0 {
		rest += seedSize
	}
	return rest + VarintSize(rest+VarintSize(rest)) // The size counts its own bytes.
}

// BeginPacked writes the header into out, which has PackedSize bytes, and returns the space for the
// payload. Fill that, then call FinishPacked.
func (h *Header) BeginPacked(out []byte) []byte {
	copy(out, packedMagic)
	out[2] = byte(h.version()<<4) | byte(h.Parameters[1])
	out[3] = byte(h.Hasher.Kind<<4) | byte(h.Parameters[0]-lowestPrecision)
	rest := PutVarint(out[packedFixedSize:], len(out))
	if h.Hasher.Seed != 0 {
		out[3] |= seededBit
		binary.LittleEndian.PutUint64(rest, h.Hasher.Seed)
		rest = rest[seedSize:]
	}
	return rest[:h.PayloadSize]
}

// FinishPacked writes the checksum.
func FinishPacked(out []byte) {
	binary.LittleEndian.PutUint32(out[len(out)-packedChecksumSize:], packedChecksum(out))
}

func (h *Header) decodePacked(in []byte) Fault {
	if len(in) < packedFixedSize {
		return CutShort
	}
	size, rest, fault := Varint(in[packedFixedSize:])
	if fault != Sound {
		return fault
	}
	*h = Header{Kind: HLL, Packed: true, storedVersion: uint16(in[2] >> 4), storedSize: uint64(size)}
	h.Parameters[0], h.Parameters[1] = uint64(in[3]&15)+lowestPrecision, uint64(in[2]&15)
	h.Hasher = hashing.New(hashing.Kind(in[3]&^seededBit>>4), 0)
	overhead := len(in) - len(rest) + packedChecksumSize
	if in[3]&seededBit != 0 {
		if overhead += seedSize; size < overhead {
			return Damaged
		}
		if len(rest) < seedSize {
			return CutShort
		}
		if h.Hasher.Seed = binary.LittleEndian.Uint64(rest); h.Hasher.Seed == 0 {
			return Damaged
		}
	}
	h.PayloadSize = uint64(size - overhead)
	return DamagedUnless(size >= overhead && h.PackedSize() == size)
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
