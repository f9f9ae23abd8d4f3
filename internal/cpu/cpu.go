// Package cpu says whether the assembly kernels may run. Each kernel lives beside a twin in Go, which
// is the definition that the kernel is tested against.
package cpu

import "sync/atomic"

const (
	unknown = iota
	off
	on
)

// kernels is set on first use, because no package initialiser runs in the default build. It is
// remembered because CPUID traps in a virtual machine.
var kernels atomic.Uint32

// HasKernels reports whether the kernels run. They need AVX2, BMI2 and LZCNT on amd64, and NEON on
// arm64.
func HasKernels() bool { return kernels.Load() == on || firstUse() }

func firstUse() bool {
	if kernels.Load() == unknown {
		UseKernels(true)
	}
	return kernels.Load() == on
}

// UseKernels turns the kernels on, if the CPU has them, or off, so that tests can compare the two.
func UseKernels(wanted bool) {
	if wanted && hasKernelInstructions() {
		kernels.Store(on)
	} else {
		kernels.Store(off)
	}
}
