// Package simd holds the assembly kernels. Each has a twin in its caller's Go code, which is the
// definition that the kernel is tested against. Except for those behind HasProbes, a kernel does as
// long a prefix of its job as it can and returns the length of that prefix, which is 0 on a CPU
// without the instructions.
package simd

import "sync/atomic"

const (
	unknown = iota
	absent
	present
)

// support is found on first use, because no package initialiser runs in the default build.
var support atomic.Uint32

// Enabled reports whether the kernels run: AVX2 on amd64, NEON on arm64.
func Enabled() bool {
	if support.Load() == unknown {
		Enable(true)
	}
	return support.Load() == present
}

// Enable turns the kernels on, if the CPU has them, or off, so that tests can compare the two.
func Enable(on bool) {
	if on && cpuHasVectors() {
		support.Store(present)
	} else {
		support.Store(absent)
	}
}

// Levels counts registers by level, which is a register's top six bits.
type Levels struct {
	Top  [64]uint32 // registers at this level
	Seen [64]uint32 // those, and the ones above it whose spare bits record it
}

// A Filter is what the kernels need of a Bloom filter.
type Filter struct {
	Words   *uint64
	Bits    uint64
	Probes  uint32
	Blocked bool
}

// ShortSecret is the word that XXH3-64 XORs into a key of 4 to 8 bytes.
const ShortSecret = 0xc73ab174c5ecd5a2

// The constants of a Bloom filter's remix, here so that the kernels and their twins share them.
const (
	RemixMultiplier = 0xd1342543de82ef95
	Golden          = 0x9e3779b97f4a7c15
)
