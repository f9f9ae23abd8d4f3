// Package cpu says whether the assembly kernels may run. Each kernel lives beside a twin in Go, which
// is the definition that the kernel is tested against.
package cpu

import "sync/atomic"

const (
	known = 1 << iota
	kernels
	fastGathers
	avx512
)

// features is set on first use, because no package initialiser runs in the default build. It is
// remembered because CPUID traps in a virtual machine.
var features atomic.Uint32

// HasKernels reports whether the kernels run. They need AVX2, BMI2 and LZCNT on amd64, and NEON on
// arm64.
func HasKernels() bool { return features.Load() > known || firstUse() }

// HasFastGathers reports, once HasKernels has, whether AVX2's gathers are worth using.
func HasFastGathers() bool { return features.Load()&fastGathers != 0 }

// HasAVX512 reports, once HasKernels has, whether the kernels for AVX-512 run too.
func HasAVX512() bool { return features.Load()&avx512 != 0 }

//go:noinline // so that HasKernels can be inlined
func firstUse() bool {
	if features.Load() == 0 {
		UseKernels(true)
	}
	return features.Load() > known
}

// UseKernels turns the kernels on, if the CPU has them, or off, so that tests can compare the two.
func UseKernels(wanted bool) {
	found := uint32(known)
	if wanted {
		found |= detect()
	}
	features.Store(found)
}

// DropAVX512 lets tests reach the kernels that those for AVX-512 replace. UseKernels undoes it.
func DropAVX512() { features.And(^uint32(avx512)) }
