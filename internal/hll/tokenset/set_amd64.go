package tokenset

const hasKernels = true

// Both kernels need at least one token and one bucket.

//go:noescape
func insert(s *Set, tokens []uint32) (done int)

//go:noescape
func countMissing(s *Set, tokens []uint32) (missing int)
