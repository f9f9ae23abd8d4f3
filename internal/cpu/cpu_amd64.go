package cpu

func cpuid(leaf, subleaf uint32) (eax, ebx, ecx uint32)
func xgetbv() uint32

// hasKernelInstructions asks the CPU itself, since x/sys/cpu relies on an initialiser.
func hasKernelInstructions() bool {
	const (
		osxsaveAndAVX = 1<<27 | 1<<28
		avx2AndBMI    = 1<<3 | 1<<5 | 1<<8
		lzcnt         = 1 << 5
		savesYMM      = 1<<1 | 1<<2
	)
	lastLeaf, _, _ := cpuid(0, 0)
	_, _, basic := cpuid(1, 0)
	if lastLeaf < 7 || basic&osxsaveAndAVX != osxsaveAndAVX || xgetbv()&savesYMM != savesYMM {
		return false
	}
	_, structured, _ := cpuid(7, 0)
	_, _, extended := cpuid(0x80000001, 0)
	return structured&avx2AndBMI == avx2AndBMI && extended&lzcnt != 0
}

// gathersQuickly takes AVX-VNNI as the mark of a CPU with fast gathers, which no flag states. It leaves
// out older AMD cores, and the Intel ones whose gathers the microcode against Downfall slows.
func gathersQuickly() bool {
	const avxVNNI = 1 << 4
	features, _, _ := cpuid(7, 1)
	return features&avxVNNI != 0
}
