package hashing

import (
	_ "unsafe" // for go:linkname

	"xtcprob/internal/cpu"
)

//go:linkname xxh3HasAVX2 github.com/zeebo/xxh3.hasAVX2
var xxh3HasAVX2 bool

//go:linkname xxh3HasSSE2 github.com/zeebo/xxh3.hasSSE2
var xxh3HasSSE2 bool

// enableVectorXXH3 does the work of package xxh3's initialiser, where that has not run. Without it,
// keys above 240 bytes take scalar code. Threads may race here: any mix of flags hashes the same.
func enableVectorXXH3() {
	if !xxh3HasSSE2 {
		xxh3HasAVX2 = cpu.HasKernels()
		xxh3HasSSE2 = true
	}
}
