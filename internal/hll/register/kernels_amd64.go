package register

import (
	"math/bits"

	"xtcprob/internal/cpu"
)

// The kernels of a tally take a multiple of 32 registers, and lowestRegister one of 64.

//go:noescape
func lowestRegister(registers []byte) byte

// nextAtLeast finds the first 32 registers that have one of at least that value, and marks each such.
// If there are none, it returns the last 32.
//
//go:noescape
func nextAtLeast(registers []byte, least byte) (at int, marks uint32)

//go:noescape
func countWindow(registers []byte, base byte, tables *[5][16]byte, sums *[5][2]uint32)

// A window is the 16 register values of four levels, 0 to 3. Each table maps a value to two
// counts, one in each nibble, so that one shuffle and one add update both.
var windowTables = [5][16]byte{
	{1, 1, 1, 1, 16, 16, 16, 16},                             // Top 0 and 1
	{8: 1, 1, 1, 1, 16, 16, 16, 16},                          // Top 2 and 3
	{0, 1, 16, 17, 0, 16, 0, 16},                             // Seen -2 and -1
	{1, 1, 1, 1, 16, 16, 17, 17, 0, 1, 16, 17, 0, 16, 0, 16}, // Seen 0 and 1
	{8: 1, 1, 1, 1, 16, 16, 17, 17},                          // Seen 2 and 3
}

// count takes one pass for each window, from the lowest up, until the registers that are left are
// so few that it is faster to find them.
func (levels *Levels) count(registers []byte) {
	if !cpu.HasKernels() {
		levels.countPortable(registers)
		return
	}
	const worthwhile = 256
	whole := len(registers) &^ (worthwhile - 1)
	for _, register := range registers[whole:] {
		levels.add(register)
	}
	registers = registers[:whole]
	if whole == 0 {
		return
	}
	level, left := uint(lowestRegister(registers)/4), uint32(whole)
	for ; left > uint32(whole/worthwhile) && level < 64; level += 4 {
		var sums [5][2]uint32
		countWindow(registers, byte(4*level), &windowTables, &sums)
		for i := range uint(4) {
			levels.Top[(level+i)%64] += sums[i/2][i%2]
			left -= sums[i/2][i%2]
		}
		for i := range uint(6) {
			levels.Seen[(level+i-2)%64] += sums[2+i/2][i%2]
		}
	}
	for left > 0 && len(registers) > 0 {
		at, marks := nextAtLeast(registers, byte(4*level))
		for ; marks != 0; marks, left = marks&(marks-1), left-1 {
			levels.add(registers[at+bits.TrailingZeros32(marks)])
		}
		registers = registers[at+32:]
	}
}

func (levels *Levels) add(register byte) {
	level := uint(register / 4)
	levels.Top[level]++
	levels.Seen[level]++
	levels.Seen[(level-1)%64] += uint32(register >> 1 & 1)
	levels.Seen[(level-2)%64] += uint32(register & 1)
}

//go:noescape
func sumBlocksAVX2(sums []uint32, registers []byte) (most8, most16, most32 uint32)

func sumBlocks(sums []uint32, registers []byte) (most8, most16, most32 uint32) {
	switch {
	case len(registers) < blockSize/2 || !cpu.HasKernels():
		return sumBlocksPortable(sums, registers)
	case len(registers) < blockSize:
		var block [blockSize]byte // Empty registers weigh nothing.
		*(*[blockSize / 2]byte)(block[:]) = [blockSize / 2]byte(registers)
		return sumBlocksAVX2(sums, block[:])
	}
	return sumBlocksAVX2(sums, registers)
}

//go:noescape
func raiseAllBMI2(registers []byte, hashes []uint64)

// RaiseAll records each hash.
func RaiseAll(registers []byte, hashes []uint64) {
	if len(hashes) > 0 && cpu.HasKernels() {
		raiseAllBMI2(registers, hashes)
	} else {
		raiseAllPortable(registers, hashes)
	}
}

//go:noescape
func raiseAllAtomicBMI2(registers []byte, hashes []uint64)

// RaiseAllAtomic is RaiseAll for registers that other threads are using.
func RaiseAllAtomic(registers []byte, hashes []uint64) {
	if len(hashes) > 0 && len(hashes) <= 64 && cpu.HasKernels() {
		raiseAllAtomicBMI2(registers, hashes)
	} else {
		raiseAllAtomicPortable(registers, hashes)
	}
}
