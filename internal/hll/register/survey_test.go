package register

import (
	"math/rand/v2"
	"testing"

	"xtcprob/internal/testkit"
)

func TestSurveyJudgesEveryValueInEveryPlace(t *testing.T) {
	testkit.BothKernels(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for precision := 4; precision <= 18; precision++ {
			for value := range 256 {
				registers := make([]byte, 1+rng.IntN(200))
				for i := range registers {
					if candidate := byte(rng.IntN(256)); Possible(candidate, precision) {
						registers[i] = candidate
					}
				}
				registers[rng.IntN(len(registers))] = byte(value)
				want := Findings{Impossible: !Possible(byte(value), precision)}
				for _, register := range registers {
					want.Used, want.Sum = want.Used+min(int(register), 1), want.Sum+int(register)
				}
				if got := Survey(registers, precision); got != want {
					t.Fatalf("precision %d, %v: got %+v, want %+v", precision, registers, got, want)
				}
			}
		}
	})
}
