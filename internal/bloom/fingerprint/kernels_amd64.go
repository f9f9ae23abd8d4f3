package fingerprint

import "xtcprob/internal/hashing"

const hasKernels = true

// hasSums is HasChunk, for a chunk that is not empty.
//
//go:noescape
func hasSums(parts *[partCount]part, chunk, ahead *hashing.Chunk, found *byte) (hits int)

// addSums is AddChunk from one of the chunk's hashes on. It stops at the end, or at a hash whose part
// has reached its limit.
//
//go:noescape
func addSums(parts *[partCount]part, chunk, ahead *hashing.Chunk, found *byte, from int) (stop, hits int)
