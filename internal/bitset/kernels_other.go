//go:build !amd64 && !arm64

package bitset

// These CPUs have no kernels, so these are never called.

func or(dst, src *uint64, steps int)           {}
func and(dst, src *uint64, steps int)          {}
func popCount(words *uint64, steps int) uint64 { return 0 }
