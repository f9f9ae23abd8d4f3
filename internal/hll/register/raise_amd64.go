package register

const hasRaiseKernels = true

// raiseAll needs at least one hash.
//
//go:noescape
func raiseAll(registers []byte, hashes []uint64)

// selectRaising copies to selected those of at least one hash that would change their register.
//
//go:noescape
func selectRaising(registers []byte, hashes []uint64, selected *uint64) (n int)

//go:noescape
func raiseKey(registers []byte, key string)
