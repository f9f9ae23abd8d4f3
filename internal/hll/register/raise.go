package register

import (
	"xtcprob/internal/cpu"
	"xtcprob/internal/mem"
)

// carried[(old-new)%512] is what the larger of a register and a lone new rank learns from the other.
var carried = [512]byte{4: 2, 2, 2, 2, 1, 1, 1, 1, 512 - 8: 1, 1, 1, 1, 2, 2, 3, 3}

// raised is Merged for a new register with no spare bits set, in fewer steps.
func raised(old, new uint) byte { return byte(max(old, new)) | carried[(old-new)%512] }

// Raise records a hash. It is at the limit of what the compiler inlines.
func Raise(registers []byte, hash uint64) {
	index, register := Split(hash, uint64(len(registers)))
	old := mem.At(registers, index)
	*old = raised(uint(*old), register)
}

// RaiseAll records each hash.
func RaiseAll(registers []byte, hashes []uint64) {
	if hasRaiseKernels && len(hashes) > 0 && cpu.HasKernels() {
		raiseAll(registers, hashes)
		return
	}
	for _, hash := range hashes {
		Raise(registers, hash)
	}
}
