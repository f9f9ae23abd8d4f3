//go:build !amd64

package cpu

import "runtime"

// Every arm64 CPU that Go runs on has NEON.
func detect() uint32 {
	if runtime.GOARCH == "arm64" {
		return kernels
	}
	return 0
}
