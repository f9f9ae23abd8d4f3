package fingerprint

import "xtcprob/internal/hashing"

const hasKernels = true

// The kernels take a chunk that is not empty, and return a bit for each hash that they have left alone.

// hasSums is HasChunk. It leaves the hashes of full parts.
//
//go:noescape
func hasSums(parts *[partCount]part, chunk, ahead *hashing.Chunk, found *byte) (hits int, left uint64)

// addSums is AddChunk. It leaves the hashes whose part has reached its limit.
//
//go:noescape
func addSums(parts *[partCount]part, chunk, ahead *hashing.Chunk, found *byte) (hits int, left uint64)
