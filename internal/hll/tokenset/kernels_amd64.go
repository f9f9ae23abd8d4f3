package tokenset

const hasKernels = true

// The kernels need a table, and take from 1 to kernelStep tokens.

//go:noescape
func insertOne(s *Set, token uint32) (ok bool)

//go:noescape
func insert(s *Set, tokens []uint32) (done int)

//go:noescape
func countMissing(s *Set, tokens []uint32) (missing int)

// mergeBuckets adds the tokens of a table of the same shape, one bucket to its twin. It lists in rest
// those that it must leave to Insert, since they do not fit there or may belong elsewhere.
//
//go:noescape
func mergeBuckets(s *Set, theirs *uint32, rest *[MaxShortList]uint32) (left int)

// split fills an empty set from the slots of one that has the same salt and half the buckets. A
// token that was in its home bucket keeps its place in the bucket, so none is searched for. The
// others are strays, which it lists at the start of old and leaves out.
//
//go:noescape
func split(s *Set, old []uint32) (strays int)

//go:noescape
func compact(out *uint32, slots []uint32, usedLanes *[16]byte) (n int)
