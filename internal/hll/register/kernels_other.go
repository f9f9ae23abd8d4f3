//go:build !amd64

package register

func (levels *Levels) count(registers []byte) { levels.countPortable(registers) }

func sumBlocks(sums []uint32, registers []byte) (most8, most16, most32 uint32) {
	return sumBlocksPortable(sums, registers)
}

// RaiseAll records each hash.
func RaiseAll(registers []byte, hashes []uint64) { raiseAllPortable(registers, hashes) }

// RaiseAllAtomic is RaiseAll for registers that other threads are using.
func RaiseAllAtomic(registers []byte, hashes []uint64) { raiseAllAtomicPortable(registers, hashes) }
