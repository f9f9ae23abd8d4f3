//go:build !amd64

package bloom

import "xtcprob/internal/hashing"

// Every call to these is behind usesKernels.

const hasKernels, noKernel = false, "bloom: this CPU has no kernels"

func addHash(*table, uint64)                                                    { panic(noKernel) }
func hasHash(*table, uint64) bool                                               { panic(noKernel) }
func addProbes(*table, []uint64)                                                { panic(noKernel) }
func testProbes(*table, []uint64, *byte) int                                    { panic(noKernel) }
func gatherProbes(*table, []uint64, *byte) int                                  { panic(noKernel) }
func testAndAddProbes(*table, []uint64, *byte) int                              { panic(noKernel) }
func addRound(*table, []uint64, bool)                                           { panic(noKernel) }
func testRound(*table, *chunkWords, *chunkWords, uint64, uint32, bool) uint64   { panic(noKernel) }
func testFirstTwo(*table, []uint64, *chunkWords) uint64                         { panic(noKernel) }
func addBlocks(*uint64, int, *table, *uint64, *byte)                            { panic(noKernel) }
func testBlocks(*uint64, int, *table, *uint64, *byte)                           { panic(noKernel) }
func testAndAddBlocks(*uint64, int, *table, *uint64, *byte)                     { panic(noKernel) }
func addWhileHashing(*hashing.Rows, *chunkWords, *table, *uint64, *byte)        { panic(noKernel) }
func testWhileHashing(*hashing.Rows, *chunkWords, *table, *uint64, *byte)       { panic(noKernel) }
func testAndAddWhileHashing(*hashing.Rows, *chunkWords, *table, *uint64, *byte) { panic(noKernel) }
func probeBlocksAVX512(*table, *chunkWords, int, *byte, Action)                 { panic(noKernel) }
