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
	if hasSurveyKernel && len(registers) >= step && cpu.HasKernels() {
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
