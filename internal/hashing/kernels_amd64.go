package hashing

import "unsafe"

const hasKernels = true

//go:noescape
func hashSpans(secret *Secret, hashes *[ChunkSize]uint64, rows uint64, data unsafe.Pointer) (left uint64)

//go:noescape
func hashOffsets32(secret *Secret, hashes *[ChunkSize]uint64, rows uint64, data, offsets unsafe.Pointer) (left uint64)

//go:noescape
func hashOffsets64(secret *Secret, hashes *[ChunkSize]uint64, rows uint64, data, offsets unsafe.Pointer) (left uint64)

// hashFixed takes a width of up to LongestInline.
//
//go:noescape
func hashFixed(secret *Secret, hashes *[ChunkSize]uint64, rows uint64, data unsafe.Pointer, width int) (left uint64)

// hash4 and hash8 hash keys of that width, in one or more groups of eight.
//
//go:noescape
func hash4(secret *Secret, hashes *[ChunkSize]uint64, groups int, data unsafe.Pointer)

//go:noescape
func hash8(secret *Secret, hashes *[ChunkSize]uint64, groups int, data unsafe.Pointer)

// hashSpansOf8 is hash8 for spans. It gives up at the first group with another length or no data.
//
//go:noescape
func hashSpansOf8(secret *Secret, hashes *[ChunkSize]uint64, groups int, data unsafe.Pointer) (done bool)

// The kernels of XXH3-128 match those above.

//go:noescape
func wideSpans(secret *Secret, hashes *[ChunkSize]uint64, rows uint64, data unsafe.Pointer) (left uint64)

//go:noescape
func wideOffsets32(secret *Secret, hashes *[ChunkSize]uint64, rows uint64, data, offsets unsafe.Pointer) (left uint64)

//go:noescape
func wideOffsets64(secret *Secret, hashes *[ChunkSize]uint64, rows uint64, data, offsets unsafe.Pointer) (left uint64)

//go:noescape
func wideFixed(secret *Secret, hashes *[ChunkSize]uint64, rows uint64, data unsafe.Pointer, width int) (left uint64)

// wide8 takes a number of rows, which is not 0.
//
//go:noescape
func wide8(secret *Secret, hashes *[ChunkSize]uint64, rows int, data unsafe.Pointer)
