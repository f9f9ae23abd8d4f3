package register

const hasRaiseKernels = true

// raiseAll needs at least one hash.
//
//go:noescape
func raiseAll(registers []byte, hashes []uint64)
