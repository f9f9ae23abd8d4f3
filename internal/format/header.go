// Package format holds the three envelopes that filters and sketches are stored in, and a Reader
// that opens them all. What a payload means is up to the package of its kind. docs/format.md
// describes every byte.
package format

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"xtcprob/internal/hashing"
)

const (
	// HeaderSize is the length of the header of an export or of placed memory. A packed one is shorter.
	HeaderSize = 64
	// ChunkSize is the unit of streaming and of the checksum. Any exported sketch fits in one.
	ChunkSize = 1 << 18

	latestVersion = 3
)

// An Envelope is what surrounds a payload.
type Envelope byte

const (
	Export Envelope = iota
	Packed          // has no flags, and two parameters
	Placed          // has no checksum of its payload, which changes in place
)

// Kind says what is stored.
type Kind byte

const (
	Bloom        Kind = 1 // asking for this finds a filter of any kind
	HLL          Kind = 2
	GrowingBloom Kind = 3
	Fingerprints Kind = 4

	lastKind = Fingerprints
)

// A Header describes a payload.
type Header struct {
	Envelope Envelope
	Kind     Kind
	Flags    uint32
	Hasher   hashing.Hasher
	// PayloadSize is, for placed memory, all that follows the header. Its kind uses the start of that.
	PayloadSize uint64
	Parameters  [4]uint64 // the kind's own

	storedVersion uint16
	storedSize    uint64 // of the whole, as the header states it
}

// version is the lowest that can hold the data, so that older releases read all that they can.
func (h *Header) version() uint16 {
	switch {
	case h.Envelope == Packed:
		return packedVersion
	case h.Kind == GrowingBloom:
		return 2
	case h.Kind == Fingerprints:
		return 3
	}
	return 1
}

// encodeFields and decodeFields serve the two long headers, which differ only from byte 24 on.
func (h *Header) encodeFields(out []byte, magic string, parametersAt int) {
	copy(out, magic)
	binary.LittleEndian.PutUint16(out[8:], h.version())
	out[10], out[11] = byte(h.Kind), byte(h.Hasher.Kind)
	binary.LittleEndian.PutUint32(out[12:], h.Flags)
	binary.LittleEndian.PutUint64(out[16:], h.Hasher.Seed)
	for i, parameter := range &h.Parameters {
		binary.LittleEndian.PutUint64(out[parametersAt+8*i:], parameter)
	}
}

func (h *Header) decodeFields(raw *RawHeader, parametersAt int) {
	h.storedVersion, h.Kind = binary.LittleEndian.Uint16(raw[8:]), Kind(raw[10])
	h.Hasher, h.Flags = raw.Hasher(), raw.Flags()
	for i := range h.Parameters {
		h.Parameters[i] = binary.LittleEndian.Uint64(raw[parametersAt+8*i:])
	}
}

// decode reads the fields from the start of size stored bytes, and leaves them to validate.
func (h *Header) decode(start []byte, size uint64) Fault {
	switch {
	case startsLike(start, exportMagic):
		return h.decodeExport(start)
	case startsLike(start, packedMagic):
		return h.decodePacked(start)
	case startsLike(start, PlacedMagic):
		return h.decodePlaced(start, size)
	}
	return Foreign
}

// startsLike reports whether data and magic agree as far as both go.
func startsLike(data []byte, magic string) bool {
	n := min(len(data), len(magic))
	return string(data[:n]) == magic[:n]
}

// decodeAndMeasure is decode, for bytes that must be one stored form and nothing more.
func (h *Header) decodeAndMeasure(start []byte, size uint64) Fault {
	switch fault := h.decode(start, size); {
	case fault != NoFault:
		return fault
	case size < h.storedSize:
		return CutShort
	case size > h.storedSize:
		return Trailing
	}
	return NoFault
}

// validate should follow the checksum, or damage may pass for a newer release.
func (h *Header) validate(want Kind) Fault {
	switch {
	case h.Kind == 0 || h.storedVersion < h.version():
		return Damaged
	case h.Kind > lastKind || h.storedVersion > h.version():
		return Newer
	case !h.Hasher.Kind.Valid():
		return Damaged
	case (h.Kind == HLL) != (want == HLL):
		return OtherKind
	}
	return NoFault
}

// checksum is a chain of hashes, in which each seeds the next.
type checksum uint64

func (c *checksum) add(piece []byte) { *c = checksum(xxh3.HashSeed(piece, uint64(*c))) }

func (c checksum) matches(stored []byte) bool { return binary.LittleEndian.Uint64(stored) == uint64(c) }
