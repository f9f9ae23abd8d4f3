//go:build !amd64

package register

const hasRaiseKernels = false

func raiseAll(registers []byte, hashes []uint64) {}
