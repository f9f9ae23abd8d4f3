//go:build amd64 || arm64

package register

// mergeSteps takes whole steps, at least one.
//
//go:noescape
func mergeSteps(dst, src *byte, steps int, learned *[16]byte)
