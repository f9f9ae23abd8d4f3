//go:build !amd64

package fingerprint

import "xtcprob/internal/hashing"

const hasKernels = false

func hasSums(*[partCount]part, *hashing.Chunk, *hashing.Chunk, *byte) int { panic("no kernel") }

func addSums(*[partCount]part, *hashing.Chunk, *hashing.Chunk, *byte, int) (int, int) {
	panic("no kernel")
}
