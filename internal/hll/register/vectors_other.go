//go:build !amd64 && !arm64

package register

// cpu.HasKernels is false here.

func mergeSteps(*byte, *byte, int, *[16]byte)   { panic("no kernel") }
func surveySteps([]byte, byte) (int, int, bool) { panic("no kernel") }
