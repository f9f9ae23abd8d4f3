// Package format holds the two envelopes that filters and sketches are stored in: the export's, and
// the shorter one of a packed sketch. Each is a header, a payload and a checksum. What a payload
// means is up to the package of its kind. docs/format.md describes every byte.
package format

import (
	"github.com/zeebo/xxh3"

	"xtcprob/internal/hashing"
)

const (
	// HeaderSize is the length of an export's header. A packed one is shorter.
	HeaderSize = 64
	// ChunkSize is the unit of streaming and of the checksum. Any HyperLogLog fits in one.
	ChunkSize = 1 << 18

	latestVersion = 2
)

// Kind says what is stored.
type Kind byte

const (
	Any          Kind = 0 // never stored: asks for whatever is there
	Bloom        Kind = 1 // asking for this also finds a GrowingBloom
	HLL          Kind = 2
	GrowingBloom Kind = 3

	lastKind = GrowingBloom
)

// A Header describes a payload.
type Header struct {
	Kind        Kind
	Hasher      hashing.Hasher
	Flags       uint32
	PayloadSize uint64
	Parameters  [4]uint64 // the kind's own
	// Packed means that it was read from the short envelope, which has no flags and two parameters.
	Packed bool

	storedVersion uint16
	storedSize    uint64 // of the whole, as the header states it
}

// version is the lowest that can hold the data, so that older releases read all that they can.
func (h *Header) version() uint16 {
	switch {
	case h.Packed:
		return packedVersion
	case h.Kind == GrowingBloom:
		return 2
	}
	return 1
}

// decode reads the fields from the start of data, without judging them.
func (h *Header) decode(data []byte) Fault {
	switch {
	case StartsLike(data, exportMagic):
		return h.decodeExport(data)
	case StartsLike(data, packedMagic):
		return h.decodePacked(data)
	}
	return Foreign
}

// StartsLike reports whether data and magic agree as far as both go.
func StartsLike(data []byte, magic string) bool {
	n := min(len(data), len(magic))
	return string(data[:n]) == magic[:n]
}

// judge checks the fields. It should follow the checksum, or damage may pass for a newer release.
func (h *Header) judge(want Kind) Fault {
	switch {
	case h.Kind == Any || h.storedVersion < h.version():
		return Damaged
	case h.Kind > lastKind || h.storedVersion > h.version():
		return Newer
	case !h.Hasher.Kind.Valid():
		return Damaged
	case want == Any || want == h.Kind || want == Bloom && h.Kind == GrowingBloom:
		return Sound
	}
	return OtherKind
}

// fits compares the stated size with the bytes that are there.
func (h *Header) fits(size uint64) Fault {
	switch {
	case size < h.storedSize:
		return CutShort
	case size > h.storedSize:
		return Trailing
	}
	return Sound
}

// checksum is a chain of hashes, in which each seeds the next.
type checksum uint64

func (c *checksum) add(piece []byte) { *c = checksum(xxh3.HashSeed(piece, uint64(*c))) }
