//go:build !amd64 && !arm64

package bitset

const noKernel = "bitset: this CPU has no kernels"

func or(dst, src *uint64, steps int)           { panic(noKernel) }
func and(dst, src *uint64, steps int)          { panic(noKernel) }
func popCount(words *uint64, steps int) uint64 { panic(noKernel) }
