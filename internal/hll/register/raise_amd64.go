package register

const hasRaiseKernels = true

// raiseAll needs at least one hash.
//
//go:noescape
func raiseAll(registers []byte, hashes []uint64)

// findRaising takes 1 to 64 hashes, and returns a bit for each that would change its register.
//
//go:noescape
func findRaising(registers []byte, hashes []uint64) (raising uint64)

//go:noescape
func raiseKey(registers *[]byte, key string)
