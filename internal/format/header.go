// Package format is the envelope that both sketches are stored in: a header, a payload and a
// checksum. docs/format.md describes it byte by byte.
package format

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/unix"

	"xtcprob/internal/errs"
	"xtcprob/internal/hashing"
)

const (
	magic   = "\x89XTCPRB\n"
	version = 1

	headerSize   = 64
	checksumSize = 8

	// Overhead is the stored size less the payload.
	Overhead = headerSize + checksumSize
	// ChunkSize is the unit of streaming and of the checksum. Any HyperLogLog fits in one.
	ChunkSize = 1 << 18
)

// Kind says which sketch is stored.
type Kind byte

const (
	Bloom Kind = 1
	HLL   Kind = 2
)

// A Header describes a payload.
type Header struct {
	Kind        Kind
	Hasher      hashing.Hasher
	Flags       uint32
	PayloadSize uint64
	Parameters  [4]uint64 // the sketch's own
}

func (h *Header) encode(out []byte) {
	copy(out, magic)
	binary.LittleEndian.PutUint16(out[8:], version)
	out[10], out[11] = byte(h.Kind), byte(h.Hasher.Kind)
	binary.LittleEndian.PutUint32(out[12:], h.Flags)
	binary.LittleEndian.PutUint64(out[16:], h.Hasher.Seed)
	binary.LittleEndian.PutUint64(out[24:], h.PayloadSize)
	for i, parameter := range h.Parameters {
		binary.LittleEndian.PutUint64(out[32+8*i:], parameter)
	}
}

func (h *Header) decode(in []byte) errs.Code {
	stored := binary.LittleEndian.Uint16(in[8:])
	if binary.LittleEndian.Uint64(in) != binary.LittleEndian.Uint64([]byte(magic)) || stored == 0 {
		return errs.Invalid
	}
	if stored > version {
		return errs.Version
	}
	if !hashing.Kind(in[11]).Valid() {
		return errs.Invalid
	}
	h.Kind = Kind(in[10])
	h.Hasher = hashing.New(hashing.Kind(in[11]), binary.LittleEndian.Uint64(in[16:]))
	h.Flags = binary.LittleEndian.Uint32(in[12:])
	h.PayloadSize = binary.LittleEndian.Uint64(in[24:])
	for i := range h.Parameters {
		h.Parameters[i] = binary.LittleEndian.Uint64(in[32+8*i:])
	}
	return errs.OK
}

// checksum covers the header, then each chunk, every hash seeding the next.
type checksum uint64

func (c *checksum) add(piece []byte) { *c = checksum(xxh3.HashSeed(piece, uint64(*c))) }

// outcome keeps the first failure of a transfer, after which every step does nothing.
type outcome struct {
	code errs.Code
	// Errno is the cause of an errs.IO or errs.NotFound.
	Errno unix.Errno
}

func (o *outcome) record(errno unix.Errno) {
	if o.code != errs.OK || errno == 0 {
		return
	}
	o.code, o.Errno = errs.IO, errno
	if errno == unix.ENOENT {
		o.code = errs.NotFound
	}
}
