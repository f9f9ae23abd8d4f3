package format

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"xtcprob/internal/errs"
	"xtcprob/internal/mem"
)

// Placed memory is a header that never changes, and then a state that holds no pointer and is empty
// when it is all zeros. docs/format-placed.md describes both.

const (
	// PlacedMagic starts placed memory, and so every shared file.
	PlacedMagic   = "\x89XTCMEM\n"
	placedVersion = 1

	placedParametersAt = 24
	placedChecksumAt   = HeaderSize - checksumSize
)

// CheckPlacement says whether Place could use memory for a state of the given size.
func CheckPlacement(memory []byte, stateSize uint64) errs.Code {
	switch {
	case !mem.LittleEndian():
		return errs.Unsupported
	case !mem.Aligned(memory, mem.CacheLine):
		return errs.Invalid
	case uint64(len(memory)) < HeaderSize+stateSize:
		return errs.Range
	}
	return errs.OK
}

// Place writes the header and an empty state of its PayloadSize into memory that passed
// CheckPlacement. The magic number comes last, so that nobody can attach to what is half built.
func Place(memory []byte, header *Header) {
	var words [HeaderSize / 8]uint64
	header.EncodePlaced(mem.View[byte](words[:]))
	published := mem.View[uint64](memory[:HeaderSize])
	atomic.StoreUint64(&published[0], 0)
	clear(memory[HeaderSize:][:header.PayloadSize])
	for i := len(words) - 1; i >= 0; i-- {
		atomic.StoreUint64(&published[i], words[i])
	}
}

// FromPlaced reads memory that a handle will share, and so takes only what Place has finished.
func FromPlaced(memory []byte) Reader {
	r := FromBuffer(memory)
	r.code = CheckPlacement(memory, 0)
	if r.code == errs.Range || r.code == errs.OK && !published(memory) {
		r.code = errs.Invalid
	}
	return r
}

func published(memory []byte) bool {
	return atomic.LoadUint64(&mem.View[uint64](memory)[0]) == binary.LittleEndian.Uint64([]byte(PlacedMagic))
}

// EncodePlaced writes the HeaderSize bytes that placed memory starts with.
func (h *Header) EncodePlaced(out []byte) {
	h.encodeFields(out, PlacedMagic, placedParametersAt)
	binary.LittleEndian.PutUint64(out[placedChecksumAt:], xxh3.Hash(out[:placedChecksumAt]))
}

func (h *Header) decodePlaced(in []byte, size uint64) Fault {
	if len(in) < HeaderSize {
		return CutShort
	}
	raw := RawHeader(in) // a copy, so that the checksum covers what is decoded
	h.decodeFields(&raw, placedParametersAt)
	h.Envelope, h.PayloadSize, h.storedSize = Placed, size-HeaderSize, size
	switch {
	case h.storedVersion > placedVersion:
		return Newer
	case !checksum(xxh3.Hash(raw[:placedChecksumAt])).matches(raw[placedChecksumAt:]) || h.Kind > HLL:
		return Damaged
	}
	return NoFault
}
