package register

import "xtcprob/internal/cpu"

// Findings are what a reader of stored registers needs to know about them.
type Findings struct {
	Used, Sum  int  // the registers that are not empty, and the sum of all
	Impossible bool // one of them is not Possible
}

// Survey reads each register once.
func Survey(registers []byte, precision int) (found Findings) {
	const step = 32
	done := 0
	if len(registers) >= step && cpu.HasKernels() {
		done = len(registers) &^ (step - 1)
		found.Used, found.Sum, found.Impossible = surveySteps(registers[:done], highest(precision))
	}
	for _, register := range registers[done:] {
		found.Used += (int(register) + 255) >> 8
		found.Sum += int(register)
		if !PossibleInUse(register, precision) && register != 0 {
			found.Impossible = true
		}
	}
	return found
}

// ClearImpossible empties every register that is not Possible, in words of eight registers.
func ClearImpossible(words []uint64, precision int) {
	const (
		ones, tops = 0x0101010101010101, 0x8080808080808080
		// The first register of rank 3. From there on, every spare bit is possible.
		unrestricted = 4 * (3 + LevelOffset)
	)
	limit := uint64(highest(precision)) // above 127 at every precision
	for i, word := range words {
		// Each test leaves its answer in the top bit of each byte.
		low := word &^ tops
		tooHigh := word & (low + (255-limit)*ones)
		possible := (word | (low + (128-unrestricted)*ones)) &^ tooHigh
		if possible&tops == tops {
			continue
		}
		const rank1, rank2 = 4 * (1 + LevelOffset) * ones, 4 * (2 + LevelOffset) * ones
		possible |= isZero(word^rank1) | isZero(word&^(2*ones)^rank2)
		words[i] = word & (possible & tops >> 7 * 0xff)
	}
}

// isZero sets the top bit of each byte that is zero, and clears it in the others.
func isZero(word uint64) uint64 {
	const lows = 0x7f7f7f7f7f7f7f7f
	return ^(word&lows + lows | word)
}
