//go:build !amd64

package hashing

import "unsafe"

// No Hasher HasKernels here, so nothing calls these.

const hasKernels = false

func hashSpans(*Secret, *[ChunkSize]uint64, uint64, unsafe.Pointer) uint64 { return 0 }
func hashOffsets32(*Secret, *[ChunkSize]uint64, uint64, unsafe.Pointer, unsafe.Pointer) uint64 {
	return 0
}
func hashOffsets64(*Secret, *[ChunkSize]uint64, uint64, unsafe.Pointer, unsafe.Pointer) uint64 {
	return 0
}
func hashFixed(*Secret, *[ChunkSize]uint64, uint64, unsafe.Pointer, int) uint64 { return 0 }
func hash4(*Secret, *[ChunkSize]uint64, int, unsafe.Pointer)                    {}
func hash8(*Secret, *[ChunkSize]uint64, int, unsafe.Pointer)                    {}
