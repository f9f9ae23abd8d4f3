//go:build !amd64

package records

const noKernel = "records: this CPU has no kernels"

func findInBlocks(text *byte, blocks int, wanted byte, offsets *uint32) int { panic(noKernel) }
func blanksInBlock(text *byte) uint64                                       { panic(noKernel) }
