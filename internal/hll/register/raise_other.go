//go:build !amd64

package register

const hasRaiseKernels = false

func raiseAll([]byte, []uint64)       {}
func raiseAllAtomic([]byte, []uint64) {}
