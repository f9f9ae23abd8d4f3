//go:build !amd64

package register

const hasRaiseKernels = false

func raiseAll([]byte, []uint64)           {}
func findRaising([]byte, []uint64) uint64 { return 0 }
func raiseKey(*[]byte, string)            {}
