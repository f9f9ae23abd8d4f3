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
	Secret        // is first, so that a kernel needs one pointer
	Left   uint64 // has a bit for each row that is still to be hashed

	// At most one of these three is set. With none, keys of Width bytes lie back to back in Data.
	Spans                unsafe.Pointer // pointers and lengths
	Offsets32, Offsets64 unsafe.Pointer // into Data
	Data                 unsafe.Pointer
	Width                int
}

// HashIntegers takes the rows, or most of them, if all have 4 bytes or all have 8. Some must be left.
// It may also read the rows between those.
func (r *Rows) HashIntegers(hashes *[ChunkSize]uint64) {
	const group = 8
	n := bits.Len64(r.Left)
	switch groups := n / group; {
	case r.isWide && r.Width == 8:
		wide8(&r.Secret, hashes, n, r.Data)
		r.Left = 0
	case r.isWide || groups == 0:
	case r.Width == 4:
		hash4(&r.Secret, hashes, groups, r.Data)
		r.Left &^= 1<<uint(groups*group) - 1
	case r.Width == 8:
		hash8(&r.Secret, hashes, groups, r.Data)
		r.Left &^= 1<<uint(groups*group) - 1
	case r.Spans != nil && r.Left == 1<<ChunkSize-1 && hashSpansOf8(&r.Secret, hashes, groups, r.Spans):
		r.Left = 0
	}
}

// Hash leaves only the keys that are longer than LongestInline, and the spans with a null pointer.
// Some rows must be left.
func (r *Rows) Hash(hashes *[ChunkSize]uint64) {
	if r.isWide {
		wideRows(r, hashes)
	} else {
		hashRows(r, hashes)
	}
}
