// Package placed is the header of a filter or sketch that lives in the caller's memory. The state
// after the header holds no pointer, and is empty when it is all zeros. docs/format-placed.md
// describes both byte by byte.
package placed

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

const (
	magic   = "\x89XTCMEM\n"
	version = 1

	// HeaderSize is the footprint less the state. It leaves the state on a cache line.
	HeaderSize = 64
	checksumAt = HeaderSize - 8
)

// A Header describes the state that follows it. It never changes once it is written.
type Header struct {
	Kind       format.Kind
	Hasher     hashing.Hasher
	Flags      uint32
	Parameters [4]uint64 // the kind's own; they imply the size of the state
}

type headerWords [HeaderSize / 8]uint64

// Check says whether Create could use memory for a state of the given size.
func Check(memory []byte, stateSize uint64) errs.Code {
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

// Create writes the header and an empty state into memory that passed Check.
// The magic number comes last, so that nobody can attach to what is half built.
func Create(memory []byte, header *Header, stateSize uint64) {
	var words headerWords
	header.encode(mem.View[byte](words[:]))
	published := mem.View[uint64](memory[:HeaderSize])
	atomic.StoreUint64(&published[0], 0)
	clear(memory[HeaderSize:][:stateSize])
	for i := len(words) - 1; i >= 0; i-- {
		atomic.StoreUint64(&published[i], words[i])
	}
}

// Open reads the header, once, and returns all the memory after it. The caller must check the
// flags and parameters, and that the state they imply fits.
func Open(memory []byte, kind format.Kind, header *Header) (rest []byte, code errs.Code) {
	if code := Check(memory, 0); code == errs.Range {
		return nil, errs.Invalid
	} else if code != errs.OK {
		return nil, code
	}
	var words headerWords
	for i := range words {
		words[i] = atomic.LoadUint64(&mem.View[uint64](memory)[i])
	}
	if fault := header.decode(mem.View[byte](words[:])); fault != format.Sound {
		return nil, fault.Code()
	}
	if header.Kind != kind {
		return nil, errs.Invalid
	}
	return memory[HeaderSize:], errs.OK
}

// Diagnose reads the header of memory at any alignment, and says why Open would refuse it.
func Diagnose(memory []byte, header *Header) format.Fault {
	switch {
	case !format.StartsLike(memory, magic):
		return format.Foreign
	case len(memory) < HeaderSize:
		return format.CutShort
	}
	return header.decode(memory)
}

func (h *Header) encode(out []byte) {
	copy(out, magic)
	binary.LittleEndian.PutUint16(out[8:], version)
	out[10], out[11] = byte(h.Kind), byte(h.Hasher.Kind)
	binary.LittleEndian.PutUint32(out[12:], h.Flags)
	binary.LittleEndian.PutUint64(out[16:], h.Hasher.Seed)
	for i, parameter := range h.Parameters {
		binary.LittleEndian.PutUint64(out[24+8*i:], parameter)
	}
	binary.LittleEndian.PutUint64(out[checksumAt:], xxh3.Hash(out[:checksumAt]))
}

func (h *Header) decode(in []byte) format.Fault {
	stored, hash := binary.LittleEndian.Uint16(in[8:]), hashing.Kind(in[11])
	switch {
	case !format.StartsLike(in, magic):
		return format.Foreign
	case stored > version:
		return format.Newer
	case binary.LittleEndian.Uint64(in[checksumAt:]) != xxh3.Hash(in[:checksumAt]) || stored == 0 || !hash.Valid():
		return format.Damaged
	}
	h.Kind = format.Kind(in[10])
	h.Hasher = hashing.New(hash, binary.LittleEndian.Uint64(in[16:]))
	h.Flags = binary.LittleEndian.Uint32(in[12:])
	for i := range h.Parameters {
		h.Parameters[i] = binary.LittleEndian.Uint64(in[24+8*i:])
	}
	return format.Sound
}
