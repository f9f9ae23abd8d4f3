//go:build !amd64 && !arm64

package register

// These CPUs have no kernels, so this is never called.
func mergeSteps(dst, src *byte, steps int, learned *[16]byte) {}
