package hashing

import (
	"math/bits"
	"unsafe"

	"xtcprob/internal/cpu"
)

// HasKernels reports whether kernels can compute h, for single calls too.
func (h Hasher) HasKernels() bool { return hasKernels && h.Kind == XXH3 && cpu.HasKernels() }

// HasRowKernels reports whether kernels can compute h for a batch.
func (h Hasher) HasRowKernels() bool {
	return hasKernels && (h.Kind == XXH3 || h.Kind == XXH128) && cpu.HasKernels()
}

// Rows are the keys of one chunk, as they lie in the caller's memory. A kernel hashes rows to the
// same places in the Words of a Chunk, and takes them out of Left.
type Rows struct {
	secret Secret // is first, so that a kernel needs one pointer
	Left   uint64 // has a bit for each row that is still to be hashed

	// At most one of these three is set. With none, keys of Width bytes lie back to back in Data.
	Spans                unsafe.Pointer // pointers and lengths
	Offsets32, Offsets64 unsafe.Pointer // into Data
	Data                 unsafe.Pointer
	Width                int
}

// Reset readies r for a new column, and a Hasher that HasRowKernels.
func (r *Rows) Reset(h Hasher) {
	r.secret.set(h)
	r.Spans, r.Offsets32, r.Offsets64, r.Width = nil, nil, nil, 0
}

// HashIntegers takes the rows, or most of them, if their Width is 4 or 8, or if they are a whole chunk
// of spans of 8 bytes. Some must be left. It may also read the rows between those.
func (r *Rows) HashIntegers(hashes *[ChunkSize]uint64) {
	n := bits.Len64(r.Left)
	switch groups := n / group; {
	case (r.Width == 8 || r.Width == 4 && !r.secret.isWide) && cpu.HasAVX512():
		hashIntegersAVX512(r, hashes)
		r.Left = 0
	case r.secret.isWide && r.Width == 8:
		wide8(&r.secret, hashes, n, r.Data)
		r.Left = 0
	case r.secret.isWide || groups == 0:
	case r.Spans != nil:
		if r.Left == 1<<ChunkSize-1 && len(*(*string)(r.Spans)) == 8 && hashSpansOf8(&r.secret, hashes, groups, r.Spans) {
			r.Left = 0
		}
	case r.Width == 4:
		hash4(&r.secret, hashes, groups, r.Data)
		r.Left &^= 1<<uint(groups*group) - 1
	case r.Width == 8:
		hash8(&r.secret, hashes, groups, r.Data)
		r.Left &^= 1<<uint(groups*group) - 1
	}
}

// group is how many integers a vector kernel takes at once.
const group = 8

// HashShort leaves only the keys that are longer than LongestInline, and the spans with a null
// pointer. Some rows must be left.
func (r *Rows) HashShort(hashes *[ChunkSize]uint64) {
	switch {
	case r.secret.isWide:
		wideRows(r, hashes)
	case cpu.HasAVX512():
		hashRowsAVX512(r, hashes)
	default:
		hashRows(r, hashes)
	}
}

// HashLong takes, of the rows that HashShort has left, those that an entry could hash.
func (r *Rows) HashLong(hashes *[ChunkSize]uint64) {
	if r.Left != 0 && !r.secret.isWide {
		hashLongRows(r, hashes, cpu.HasAVX512())
	}
}
