package cpu

func cpuid(leaf, subleaf uint32) (eax, ebx, ecx uint32)
func xgetbv() uint32

func all(flags, wanted uint32) bool { return flags&wanted == wanted }

// detect asks the CPU itself, since x/sys/cpu relies on an initialiser.
func detect() (found uint32) {
	const (
		osxsaveAndAVX   = 1<<27 | 1<<28
		avx2AndBMI      = 1<<3 | 1<<5 | 1<<8
		lzcnt           = 1 << 5
		savesYMM        = 1<<1 | 1<<2
		avxVNNI         = 1 << 4
		avx512FDQCDBWVL = 1<<16 | 1<<17 | 1<<28 | 1<<30 | 1<<31
		vbmiAndVBMI2    = 1<<1 | 1<<6
		savesZMM        = 1<<5 | 1<<6 | 1<<7
	)
	lastLeaf, _, _ := cpuid(0, 0)
	_, _, basic := cpuid(1, 0)
	if lastLeaf < 7 || !all(basic, osxsaveAndAVX) || !all(xgetbv(), savesYMM) {
		return 0
	}
	_, structured, moreStructured := cpuid(7, 0)
	_, _, extended := cpuid(0x80000001, 0)
	if !all(structured, avx2AndBMI) || !all(extended, lzcnt) {
		return 0
	}
	found = kernels
	// No flag says that gathers are fast. This one leaves out older AMD cores, and the Intel ones whose
	// gathers the microcode against Downfall slows.
	if newest, _, _ := cpuid(7, 1); all(newest, avxVNNI) {
		found |= fastGathers
	}
	// VBMI2 leaves out the Intel cores before Ice Lake, on which AVX-512 would slow the host's clock.
	if all(structured, avx512FDQCDBWVL) && all(moreStructured, vbmiAndVBMI2) && all(xgetbv(), savesZMM) {
		found |= avx512
	}
	return found
}
