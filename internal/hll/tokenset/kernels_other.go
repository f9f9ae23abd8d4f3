//go:build !amd64

package tokenset

const hasKernels = false

func insert(*Set, []uint32) int                             { panic("no kernel") }
func countMissing(*Set, []uint32) int                       { panic("no kernel") }
func mergeBuckets(*Set, *uint32, *[MaxShortList]uint32) int { panic("no kernel") }
func split(*Set, []uint32) int                              { panic("no kernel") }
func insertOne(*Set, uint32) bool                           { panic("no kernel") }
func compact(*uint32, []uint32, *[16]byte) int              { panic("no kernel") }
