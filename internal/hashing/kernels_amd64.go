package hashing

import "unsafe"

const hasKernels = true

// listRows is for other kernels to call: see list_amd64.s.
//
//lint:ignore U1000 the kernels call it
func listRows()

//go:noescape
func hashRows(rows *Rows, hashes *[ChunkSize]uint64)

//go:noescape
func hashLongRows(rows *Rows, hashes *[ChunkSize]uint64, avx512 bool)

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
func wideRows(rows *Rows, hashes *[ChunkSize]uint64)

// wide8 takes a number of rows, which is not 0.
//
//go:noescape
func wide8(secret *Secret, hashes *[ChunkSize]uint64, rows int, data unsafe.Pointer)

// The kernels for AVX-512.

//go:noescape
func hashRowsAVX512(rows *Rows, hashes *[ChunkSize]uint64)

// hashIntegersAVX512 hashes every row that is left, for a Width of 8, or of 4 with XXH3-64.
//
//go:noescape
func hashIntegersAVX512(rows *Rows, hashes *[ChunkSize]uint64)

// hashIDsAVX512 takes a bit for each id.
//
//go:noescape
func hashIDsAVX512(hashes, ids *uint64, rows, salt uint64)
