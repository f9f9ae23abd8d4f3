package format

import (
	"encoding/binary"

	"xtcprob/internal/hashing"
)

// A RawHeader is an export's header where it lies. Its fields have not been judged, and another
// process may change them, so read each once.
type RawHeader [HeaderSize]byte

// Hasher is the hash and the seed.
func (r *RawHeader) Hasher() hashing.Hasher {
	return hashing.Hasher{Kind: hashing.Kind(r[11]), Seed: binary.LittleEndian.Uint64(r[16:])}
}

// Flags are the kind's own.
func (r *RawHeader) Flags() uint32 { return binary.LittleEndian.Uint32(r[12:]) }

// Parameter is one of the kind's four.
func (r *RawHeader) Parameter(i int) uint64 { return binary.LittleEndian.Uint64(r[32+8*i:]) }

func (r *RawHeader) payloadSize() uint64 { return binary.LittleEndian.Uint64(r[payloadSizeOffset:]) }

// IsFixedFilter reports whether data has the magic, version, kind and length of the export of a
// filter that does not grow. It is quicker than OpenTrusted, but gives no reason.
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
