// Package cpu says whether the assembly kernels may run. Each kernel lives beside a twin in Go, which
// is the definition that the kernel is tested against.
package cpu

import "sync/atomic"

const (
	unknown = iota
	off
	on
	onWithGathers
)

// kernels is set on first use, because no package initialiser runs in the default build. It is
// remembered because CPUID traps in a virtual machine.
var kernels atomic.Uint32

// HasKernels reports whether the kernels run. They need AVX2, BMI2 and LZCNT on amd64, and NEON on
// arm64.
func HasKernels() bool { return kernels.Load() >= on || firstUse() }

// HasFastGathers reports, once HasKernels has, whether AVX2's gathers are worth using.
func HasFastGathers() bool { return kernels.Load() == onWithGathers }

//go:noinline // so that HasKernels can be inlined
func firstUse() bool {
	if kernels.Load() == unknown {
		UseKernels(true)
	}
	return kernels.Load() >= on
}

// UseKernels turns the kernels on, if the CPU has them, or off, so that tests can compare the two.
func UseKernels(wanted bool) {
	switch {
	case !wanted || !hasKernelInstructions():
		kernels.Store(off)
	case gathersQuickly():
		kernels.Store(onWithGathers)
	default:
		kernels.Store(on)
	}
}
