package register

const hasRaiseKernels = true

// raiseAll needs at least one hash.
//
//go:noescape
func raiseAll(registers []byte, hashes []uint64)

// raiseAllAtomic takes 1 to 64 hashes.
//
//go:noescape
func raiseAllAtomic(registers []byte, hashes []uint64)
