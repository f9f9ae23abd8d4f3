package register

import (
	"xtcprob/internal/cpu"
	"xtcprob/internal/mem"
)

// carried[256+old-new] is what the larger of a register and a lone new rank learns from the other.
var carried = [512]byte{256 - 8: 1, 1, 1, 1, 2, 2, 3, 3, 256 + 4: 2, 2, 2, 2, 1, 1, 1, 1}

// raised is Merged for a new register with no spare bits set, in fewer steps.
func raised(old, new uint) byte { return byte(max(old, new)) | carried[(256+old-new)%512] }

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

// RaiseAllAtomic is RaiseAll for registers that other threads are using.
func RaiseAllAtomic(registers []byte, hashes []uint64) {
	if hasRaiseKernels && len(hashes) > 0 && len(hashes) <= 64 && cpu.HasKernels() {
		raiseAllAtomic(registers, hashes)
		return
	}
	for _, hash := range hashes {
		RaiseAtomic(registers, hash)
	}
}

// RaiseKey records the default hash of a key that a hashing.InlineLimit takes. A pointer to the
// slice is two words fewer for the kernel's caller to store.
func RaiseKey(registers *[]byte, key string) { raiseKey(registers, key) }
