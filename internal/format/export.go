package format

import (
	"encoding/binary"
	"math"

	"xtcprob/internal/hashing"
)

const (
	exportMagic  = "\x89XTCPRB\n"
	checksumSize = 8

	payloadSizeAt      = 24
	exportParametersAt = 32

	// Overhead is an export's size less its payload.
	Overhead = HeaderSize + checksumSize
)

func (h *Header) encodeExport(out []byte) {
	h.encodeFields(out, exportMagic, exportParametersAt)
	binary.LittleEndian.PutUint64(out[payloadSizeAt:], h.PayloadSize)
}

func (h *Header) decodeExport(in []byte) Fault {
	if len(in) < HeaderSize {
		return CutShort
	}
	raw := (*RawHeader)(in)
	h.decodeFields(raw, exportParametersAt)
	if h.storedVersion > latestVersion {
		return Newer // Its size and checksum may lie elsewhere.
	}
	h.Envelope, h.PayloadSize = Export, raw.payloadSize()
	h.storedSize = min(h.PayloadSize, math.MaxInt64) + Overhead
	return NoFault
}

// StoredChecksum returns the last word of an export, and 0 for any other data.
func StoredChecksum(data []byte) uint64 {
	if len(data) < Overhead || string(data[:len(exportMagic)]) != exportMagic {
		return 0
	}
	return binary.LittleEndian.Uint64(data[len(data)-checksumSize:])
}

// exportIntact reports whether data ends in its checksum. It takes the payload's size from the
// length of data, so it also recognises an export in which only that field is damaged.
func exportIntact(data []byte) bool {
	if len(data) < Overhead {
		return false
	}
	header, payload := [HeaderSize]byte(data), data[HeaderSize:len(data)-checksumSize]
	binary.LittleEndian.PutUint64(header[payloadSizeAt:], uint64(len(payload)))
	var sum checksum
	sum.add(header[:])
	for ; len(payload) > 0; payload = payload[min(len(payload), ChunkSize):] {
		sum.add(payload[:min(len(payload), ChunkSize)])
	}
	return sum.matches(data[len(data)-checksumSize:])
}

// A RawHeader is an export's header where it lies. Its fields have not been validated, and another
// process may change them, so read each once.
type RawHeader [HeaderSize]byte

// Hasher is the hash and the seed.
func (r *RawHeader) Hasher() hashing.Hasher {
	return hashing.Hasher{Kind: hashing.Kind(r[11]), Seed: binary.LittleEndian.Uint64(r[16:])}
}

// Flags are the kind's own.
func (r *RawHeader) Flags() uint32 { return binary.LittleEndian.Uint32(r[12:]) }

// Parameter is one of the kind's four.
func (r *RawHeader) Parameter(i int) uint64 {
	return binary.LittleEndian.Uint64(r[exportParametersAt+8*i:])
}

func (r *RawHeader) payloadSize() uint64 { return binary.LittleEndian.Uint64(r[payloadSizeAt:]) }

// IsFixedFilter reports whether data has the magic, version, kind and length of the export of a
// filter that does not grow. It is quicker than a Reader, but gives no reason.
func IsFixedFilter(data []byte) bool {
	const versionAndKind = 1 | uint32(Bloom)<<16
	return len(data) >= Overhead && string(data[:8]) == exportMagic &&
		binary.LittleEndian.Uint32(data[8:])&0xffffff == versionAndKind &&
		(*RawHeader)(data).payloadSize() == uint64(len(data)-Overhead)
}

// Split returns the header and payload of an export.
func Split(data []byte) (*RawHeader, []byte) {
	return (*RawHeader)(data), data[HeaderSize : len(data)-checksumSize]
}
