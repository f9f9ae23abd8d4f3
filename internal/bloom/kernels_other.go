//go:build !amd64

package bloom

// No table takes a path that calls these.

const hasKernels = false

func addHash(*table, uint64)                                                  {}
func hasHash(*table, uint64) bool                                             { return false }
func addKey(*table, string)                                                   {}
func hasKey(*table, string) bool                                              { return false }
func addProbes(*table, []uint64)                                              {}
func testProbes(*table, []uint64, *byte) int                                  { return 0 }
func gatherProbes(*table, []uint64, *byte) int                                { return 0 }
func testAndAddProbes(*table, []uint64, *byte) int                            { return 0 }
func addRound(*table, []uint64, bool)                                         {}
func testRound(*table, *chunkWords, *chunkWords, uint64, uint32, bool) uint64 { return 0 }
func addBlocks(*table, []uint64, *uint64)                                     {}
func testBlocks(*table, []uint64, *uint64, *byte) int                         { return 0 }
func testAndAddBlocks(*table, []uint64, *uint64, *byte) int                   { return 0 }
