package register

import (
	"math/rand/v2"
	"slices"
	"testing"

	"xtcprob/internal/estimate"
	"xtcprob/internal/mem"
)

func TestClearImpossibleAgreesWithPossible(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for precision := estimate.MinPrecision; precision <= estimate.MaxPrecision; precision++ {
		words := make([]uint64, 4096)
		for i := range words {
			words[i] = rng.Uint64()
		}
		registers := mem.View[byte](words)
		want := slices.Clone(registers)
		for i, register := range want {
			if !Possible(register, precision) {
				want[i] = 0
			}
		}
		if ClearImpossible(words, precision); !slices.Equal(registers, want) {
			t.Errorf("precision %d differs", precision)
		}
	}
}
