//go:build amd64 || arm64

package register

// These kernels take whole steps, at least one.

//go:noescape
func mergeSteps(dst, src *byte, steps int, learned *[16]byte)

//go:noescape
func surveySteps(registers []byte, highest byte) (used, sum int, impossible bool)
