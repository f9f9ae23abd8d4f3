//go:build !amd64

package tokenset

const hasKernels = false

func insert(*Set, []uint32) int                { return 0 }
func countMissing(*Set, []uint32) int          { return 0 }
func split(*Set, []uint32) int                 { return 0 }
func insertOne(*Set, uint32) bool              { return false }
func compact(*uint32, []uint32, *[16]byte) int { return 0 }
