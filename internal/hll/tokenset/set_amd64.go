package tokenset

const hasKernels = true

// The kernels need a set with at least one bucket, and take from 1 to kernelStep tokens.

//go:noescape
func insertOne(s *Set, token uint32) (ok bool)

//go:noescape
func insert(s *Set, tokens []uint32) (done int)

//go:noescape
func countMissing(s *Set, tokens []uint32) (missing int)

// split fills an empty set from the slots of one that has the same salt and half the buckets. A
// token that was in its home bucket keeps its place in the bucket, so none is searched for. The
// others are strays, which it lists at the start of old and leaves out.
//
//go:noescape
func split(s *Set, old []uint32) (strays int)

//go:noescape
func compact(out *uint32, slots []uint32) (n int)

// usedLanes lists, in two bits each, the lanes that are set in a mask of four.
var usedLanes = [16]byte{
	0b0001: 0, 0b0010: 1, 0b0100: 2, 0b1000: 3,
	0b0011: 1 << 2, 0b0101: 2 << 2, 0b1001: 3 << 2,
	0b0110: 1 | 2<<2, 0b1010: 1 | 3<<2, 0b1100: 2 | 3<<2,
	0b0111: 1<<2 | 2<<4, 0b1011: 1<<2 | 3<<4, 0b1101: 2<<2 | 3<<4, 0b1110: 1 | 2<<2 | 3<<4,
	0b1111: 1<<2 | 2<<4 | 3<<6,
}
