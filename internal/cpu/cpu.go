// Package cpu says which assembly kernels may run. Each kernel lives beside a twin in Go, which is
// the definition that the kernel is tested against.
package cpu

import "sync/atomic"

type level = uint32

const (
	unknown level = iota
	portable
	kernels
)

// found is set on first use, because no package initialiser runs in the default build. It is
// remembered because CPUID traps in a virtual machine.
var found atomic.Uint32

func current() level {
	if found.Load() == unknown {
		UseKernels(true)
	}
	return found.Load()
}

// HasKernels reports whether the kernels run. They need AVX2, BMI2 and LZCNT on amd64, and NEON on
// arm64.
func HasKernels() bool { return current() == kernels }

// UseKernels turns the kernels on, if the CPU has them, or off, so that tests can compare the two.
func UseKernels(on bool) {
	if on {
		found.Store(detect())
	} else {
		found.Store(portable)
	}
}
