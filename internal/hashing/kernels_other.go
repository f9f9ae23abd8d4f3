//go:build !amd64

package hashing

import "unsafe"

const hasKernels = false

const noKernel = "no Hasher has kernels on this CPU"

type hashes = *[ChunkSize]uint64

func hashSpans(*Secret, hashes, uint64, unsafe.Pointer) uint64                     { panic(noKernel) }
func hashOffsets32(*Secret, hashes, uint64, unsafe.Pointer, unsafe.Pointer) uint64 { panic(noKernel) }
func hashOffsets64(*Secret, hashes, uint64, unsafe.Pointer, unsafe.Pointer) uint64 { panic(noKernel) }
func hashFixed(*Secret, hashes, uint64, unsafe.Pointer, int) uint64                { panic(noKernel) }
func hash4(*Secret, hashes, int, unsafe.Pointer)                                   { panic(noKernel) }
func hash8(*Secret, hashes, int, unsafe.Pointer)                                   { panic(noKernel) }
func hashSpansOf8(*Secret, hashes, int, unsafe.Pointer) bool                       { panic(noKernel) }
func wideSpans(*Secret, hashes, uint64, unsafe.Pointer) uint64                     { panic(noKernel) }
func wideOffsets32(*Secret, hashes, uint64, unsafe.Pointer, unsafe.Pointer) uint64 { panic(noKernel) }
func wideOffsets64(*Secret, hashes, uint64, unsafe.Pointer, unsafe.Pointer) uint64 { panic(noKernel) }
func wideFixed(*Secret, hashes, uint64, unsafe.Pointer, int) uint64                { panic(noKernel) }
func wide8(*Secret, hashes, int, unsafe.Pointer)                                   { panic(noKernel) }
