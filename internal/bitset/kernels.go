//go:build amd64 || arm64

package bitset

// These take whole steps, at least one.

//go:noescape
func or(dst, src *uint64, steps int)

//go:noescape
func and(dst, src *uint64, steps int)

//go:noescape
func popCount(words *uint64, steps int) uint64
