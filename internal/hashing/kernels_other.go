//go:build !amd64

package hashing

import "unsafe"

const hasKernels = false

const noKernel = "no Hasher has kernels on this CPU"

type hashes = *[ChunkSize]uint64

func hashRows(*Rows, hashes)                                 { panic(noKernel) }
func hashRowsAVX512(*Rows, hashes)                           { panic(noKernel) }
func hashLongRows(*Rows, hashes, bool)                       { panic(noKernel) }
func hash4(*Secret, hashes, int, unsafe.Pointer)             { panic(noKernel) }
func hash8(*Secret, hashes, int, unsafe.Pointer)             { panic(noKernel) }
func hashSpansOf8(*Secret, hashes, int, unsafe.Pointer) bool { panic(noKernel) }
func wideRows(*Rows, hashes)                                 { panic(noKernel) }
func wide8(*Secret, hashes, int, unsafe.Pointer)             { panic(noKernel) }
func hashIntegersAVX512(*Rows, hashes)                       { panic(noKernel) }
func hashIDsAVX512(_, _ *uint64, _, _ uint64)                { panic(noKernel) }
