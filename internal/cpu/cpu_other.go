//go:build !amd64

package cpu

import "runtime"

// Every arm64 CPU that Go runs on has NEON.
func hasKernelInstructions() bool { return runtime.GOARCH == "arm64" }

func gathersQuickly() bool { return false }
