package format

import (
	"encoding/binary"
	"math"

	"xtcprob/internal/hashing"
)

const (
	exportMagic  = "\x89XTCPRB\n"
	checksumSize = 8

	payloadSizeOffset = 24

	// Overhead is an export's size less its payload.
	Overhead = HeaderSize + checksumSize
)

func (h *Header) encodeExport(out []byte) {
	copy(out, exportMagic)
	binary.LittleEndian.PutUint16(out[8:], h.version())
	out[10], out[11] = byte(h.Kind), byte(h.Hasher.Kind)
	binary.LittleEndian.PutUint32(out[12:], h.Flags)
	binary.LittleEndian.PutUint64(out[16:], h.Hasher.Seed)
	binary.LittleEndian.PutUint64(out[payloadSizeOffset:], h.PayloadSize)
	for i, parameter := range &h.Parameters {
		binary.LittleEndian.PutUint64(out[32+8*i:], parameter)
	}
}

func (h *Header) decodeExport(in []byte) Fault {
	if len(in) < HeaderSize {
		return CutShort
	}
	h.Packed, h.storedVersion = false, binary.LittleEndian.Uint16(in[8:])
	if h.storedVersion > latestVersion {
		return Newer // Its size and checksum may lie elsewhere.
	}
	raw := (*RawHeader)(in)
	stored := raw.Hasher()
	h.Kind, h.Hasher = Kind(in[10]), hashing.New(stored.Kind, stored.Seed)
	h.Flags, h.PayloadSize = raw.Flags(), raw.payloadSize()
	h.storedSize = min(h.PayloadSize, math.MaxInt64) + Overhead
	for i := range h.Parameters {
		h.Parameters[i] = raw.Parameter(i)
	}
	return Sound
}

// exportIntact reports whether data ends in its checksum. It takes the payload's size from the
// length of data, so it also recognises an export in which only that field is damaged.
func exportIntact(data []byte) bool {
	if len(data) < Overhead {
		return false
	}
	header, payload := [HeaderSize]byte(data), data[HeaderSize:len(data)-checksumSize]
	binary.LittleEndian.PutUint64(header[payloadSizeOffset:], uint64(len(payload)))
	var sum checksum
	sum.add(header[:])
	for ; len(payload) > 0; payload = payload[min(len(payload), ChunkSize):] {
		sum.add(payload[:min(len(payload), ChunkSize)])
	}
	return sum.matches(data[len(data)-checksumSize:])
}

func (c checksum) matches(stored []byte) bool { return binary.LittleEndian.Uint64(stored) == uint64(c) }
