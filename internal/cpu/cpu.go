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
		features.Store(known | detect())
	}
	return features.Load() > known
}

// A Choice says which kernels may run, if the CPU has them.
type Choice uint32

const (
	NoKernels  Choice = 0
	NoAVX512   Choice = kernels | fastGathers
	AllKernels Choice = NoAVX512 | avx512
)

// Use lets tests compare kernels with each other and with their twins. It returns the choice that undoes it.
func Use(choice Choice) (before Choice) {
	firstUse()
	return Choice(features.Swap(known | detect()&uint32(choice)))
}
