package hashing

import (
	"math/bits"
	"unsafe"

	"xtcprob/internal/cpu"
)

// Each method here hashes the rows whose bits are set in a mask, which is not 0, to the same places
// in hashes. It returns the rows that it has left to Hasher.Key: the long keys, and the spans with
// a null pointer. Call them only for a Hasher that HasRowKernels. With a wide one, they take half
// as many rows, and fill hashes as the Words of a wide Chunk.

// HasKernels reports whether kernels can compute h, for single calls too.
func (h Hasher) HasKernels() bool { return hasKernels && h.Kind == XXH3 && cpu.HasKernels() }

// HasRowKernels reports whether kernels can compute h for a batch.
func (h Hasher) HasRowKernels() bool {
	return hasKernels && (h.Kind == XXH3 || h.Kind == XXH128) && cpu.HasKernels()
}

// Spans hashes an array of pointers and lengths.
func (s *Secret) Spans(hashes *[ChunkSize]uint64, rows uint64, spans unsafe.Pointer) (left uint64) {
	if s.isWide {
		return wideSpans(s, hashes, rows, spans)
	}
	if rows == 1<<ChunkSize-1 && hashSpansOf8(s, hashes, ChunkSize/8, spans) {
		return 0
	}
	return hashSpans(s, hashes, rows, spans)
}

// Offsets32 hashes the keys that lie between neighbouring offsets into data.
func (s *Secret) Offsets32(hashes *[ChunkSize]uint64, rows uint64, data, offsets unsafe.Pointer) (left uint64) {
	if s.isWide {
		return wideOffsets32(s, hashes, rows, data, offsets)
	}
	return hashOffsets32(s, hashes, rows, data, offsets)
}

// Offsets64 is Offsets32 for wider offsets.
func (s *Secret) Offsets64(hashes *[ChunkSize]uint64, rows uint64, data, offsets unsafe.Pointer) (left uint64) {
	if s.isWide {
		return wideOffsets64(s, hashes, rows, data, offsets)
	}
	return hashOffsets64(s, hashes, rows, data, offsets)
}

// Fixed hashes keys of one width that lie back to back. It may also read the rows between those asked for.
func (s *Secret) Fixed(hashes *[ChunkSize]uint64, rows uint64, data unsafe.Pointer, width int) (left uint64) {
	switch {
	case width > LongestInline:
		return rows
	case s.isWide && width == 8:
		wide8(s, hashes, bits.Len64(rows), data)
		return 0
	case s.isWide:
		return wideFixed(s, hashes, rows, data, width)
	}
	const group = 8
	if groups := bits.Len64(rows) / group; groups > 0 && (width == 4 || width == 8) {
		if width == 4 {
			hash4(s, hashes, groups, data)
		} else {
			hash8(s, hashes, groups, data)
		}
		rows &^= 1<<(groups*group) - 1
	}
	if rows == 0 {
		return 0
	}
	return hashFixed(s, hashes, rows, data, width)
}
