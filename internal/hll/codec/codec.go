// Package codec turns a sketch's tokens or registers into a payload, and back. It allocates nothing
// and uses only integers. docs/format.md and docs/format-packed.md describe each encoding.
//
// A state has exactly one plain encoding, which an export uses. The packed form uses the compressed
// twin of that encoding instead, if the twin is shorter. Readers refuse every other spelling.
package codec

import (
	"encoding/binary"

	"xtcprob/internal/hll/register"
)

// An Encoding is a form of payload.
type Encoding uint8

const (
	Tokens    Encoding = 1 + iota // while the sketch has them
	Pairs                         // index<<8 | register for each that is not empty, while that is shorter
	Registers                     // one byte each
	CompressedTokens
	CompressedPairs
	CompressedRegisters
)

// Plain is the plain encoding of the same contents.
func (e Encoding) Plain() Encoding {
	if e > Registers {
		return e - Registers
	}
	return e
}

func (e Encoding) compressed() Encoding { return e.Plain() + Registers }

// An item of a list is a token or a pair. Both have an index in their high bits.
const (
	itemSize = 4

	TokenIndexBits = 26
	TokenRankBits  = 6
	highestRank    = 64 - TokenIndexBits + 1 // of a token

	pairValueBits = 8
)

// SplitPair returns the index and the register of a pair.
func SplitPair(pair uint32) (index int, value byte) {
	return int(pair >> pairValueBits), byte(pair)
}

// PlainTokens returns the encoding and size of n tokens.
func PlainTokens(n int) (Encoding, int) { return Tokens, itemSize * n }

// PlainRegisters returns the encoding and size of m registers, of which some are in use.
func PlainRegisters(used, m int) (Encoding, int) {
	switch {
	case used == 0:
		return PlainTokens(0)
	case itemSize*used < m:
		return Pairs, itemSize * used
	}
	return Registers, m
}

// A Source is a sketch's contents, ready to be written. They must not change meanwhile.
type Source struct {
	// Encoding and Size are those of the plain payload.
	Encoding Encoding
	Size     int

	precision int
	tokens    []uint32
	registers []byte
}

// FromTokens takes tokens in ascending order.
func FromTokens(tokens []uint32) (s Source) {
	s.tokens = tokens
	s.Encoding, s.Size = PlainTokens(len(tokens))
	return s
}

// FromRegisters takes 2^precision registers, each of which adds could have made.
func FromRegisters(registers []byte, precision int) (s Source) {
	s.registers, s.precision = registers, precision
	// Most sketches pass the threshold within the first half.
	half := len(registers) / 2
	used := register.Survey(registers[:half], precision).Used
	if itemSize*used < len(registers) {
		used += register.Survey(registers[half:], precision).Used
	}
	s.Encoding, s.Size = PlainRegisters(used, len(registers))
	return s
}

// WritePlain fills out, which has Size bytes.
//
//go:noinline // to keep the buffer out of its callers' frames
func (s *Source) WritePlain(out []byte) {
	if s.Encoding == Registers {
		copy(out, s.registers)
		return
	}
	var buffer ListBuffer
	for at := 0; len(out) > 0; {
		for _, item := range s.items(&at, &buffer) {
			binary.LittleEndian.PutUint32(out, item)
			out = out[itemSize:]
		}
	}
}

// PackedSize is the size that WritePacked returns. It takes nearly as long.
func (s *Source) PackedSize() int { return min(s.compress(nil), s.Size) }

// WritePacked writes the packed form's payload at the start of out, and touches nothing after it.
// out has at least PackedSize bytes.
func (s *Source) WritePacked(out []byte) (Encoding, int) {
	out = out[:min(len(out), s.Size)]
	if size := s.compress(out); size < s.Size {
		return s.Encoding.compressed(), size
	}
	s.WritePlain(out)
	return s.Encoding, s.Size
}

// compress returns the size of the compressed payload, and writes it if it fits in out.
func (s *Source) compress(out []byte) int {
	if s.Encoding == Registers {
		return compressRegisters(s.registers, s.precision, out)
	}
	return s.compressList(out)
}

// items returns the next tokens or pairs of a list, and moves `at` past them.
func (s *Source) items(at *int, buffer *ListBuffer) []uint32 {
	if s.Encoding == Tokens {
		rest := s.tokens[*at:]
		*at = len(s.tokens)
		return rest
	}
	return nextPairs(s.registers, at, buffer)
}

// A Payload is stored contents that are yet to be checked.
type Payload struct {
	Bytes     []byte
	Encoding  Encoding
	Precision int
	MaxTokens int
	// Packed means that a plain encoding is right only if its twin would not be shorter.
	Packed bool

	valid bool // Valid has said so
}

// Valid reports whether the payload is the one spelling of a state that adds could have made. Once
// it has said so, it does not look again.
func (p *Payload) Valid() bool {
	switch {
	case p.valid:
	case p.Encoding == Registers:
		p.valid = p.validPlainRegisters()
	case p.Encoding == CompressedRegisters:
		p.valid = p.validCompressedRegisters()
	default:
		p.valid = p.validList()
	}
	return p.valid
}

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
