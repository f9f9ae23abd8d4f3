//go:build !amd64

package fingerprint

import "xtcprob/internal/hashing"

const hasKernels = false

const noKernel = "no Set has kernels on this CPU"

func hasSums(*[partCount]part, *hashing.Chunk, *hashing.Chunk, *byte) (int, uint64) { panic(noKernel) }
func addSums(*[partCount]part, *hashing.Chunk, *hashing.Chunk, *byte) (int, uint64) { panic(noKernel) }
