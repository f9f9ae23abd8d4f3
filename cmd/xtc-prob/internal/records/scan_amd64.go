package records

//go:noescape
func findInBlocks(text *byte, blocks int, wanted byte, offsets *uint32) int

//go:noescape
func blanksInBlock(text *byte) uint64
