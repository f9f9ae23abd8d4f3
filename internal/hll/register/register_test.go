package register

import (
	"bytes"
	"math/bits"
	"math/rand/v2"
	"testing"

	"xtcprob/internal/estimate"
	"xtcprob/internal/testkit"
)

// By definition, a register stands for a set of ranks, here one bit each.

func ranksOf(register byte) uint64 {
	if register == 0 {
		return 0
	}
	return uint64(4|register&3) << (register/4 - 2) >> 2
}

func registerOf(ranks uint64) byte {
	if ranks == 0 {
		return 0
	}
	u := bits.Len64(ranks) - 1
	return byte(4*(u+2)) | byte(ranks<<2>>u&3)
}

func possibleRegisters(precision int) (all []byte) {
	for register := range 256 {
		if Possible(byte(register), precision) {
			all = append(all, byte(register))
		}
	}
	return all
}

func TestPossibleRegisters(t *testing.T) {
	for _, precision := range []int{4, 18} {
		made := map[byte]bool{0: true}
		for u := 1; u <= 65-precision; u++ {
			for spare := range uint64(4) {
				made[registerOf((4|spare)<<u>>2&^1)] = true
			}
		}
		for register := range 256 {
			if Possible(byte(register), precision) != made[byte(register)] {
				t.Errorf("precision %d: wrong about %d", precision, register)
			}
		}
	}
}

func TestMergeMatchesTheDefinitionOnEveryPair(t *testing.T) {
	testkit.BothKernels(t, func(t *testing.T) {
		var dst, src, want []byte
		for _, a := range possibleRegisters(4) {
			for _, b := range possibleRegisters(4) {
				dst, src, want = append(dst, a), append(src, b), append(want, registerOf(ranksOf(a)|ranksOf(b)))
			}
		}
		if Merge(dst, src); !bytes.Equal(dst, want) {
			t.Error("some pair merges wrongly")
		}
	})
}

func TestAddMatchesTheDefinitionOnEveryRank(t *testing.T) {
	testkit.BothKernels(t, func(t *testing.T) {
		for _, old := range possibleRegisters(4) {
			for rank := 1; rank <= 61; rank++ {
				registers := make([]byte, 16)
				registers[5] = old
				RaiseAll(registers, []uint64{5<<60 | 1<<60>>rank})
				if want := registerOf(ranksOf(old) | 1<<rank); registers[5] != want {
					t.Fatalf("rank %d into %d: got %d, want %d", rank, old, registers[5], want)
				}
			}
		}
	})
}

func TestTallyMatchesTheDefinition(t *testing.T) {
	testkit.BothKernels(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 4))
		for trial := range 90 {
			precision := 4 + trial%15
			registers := make([]byte, 1<<precision)
			choices := possibleRegisters(precision)
			choices = choices[rng.IntN(len(choices)):]
			choices = choices[:1+rng.IntN(len(choices))]
			got, want := estimate.Tally{}, estimate.Tally{Precision: precision}
			for i := range registers {
				registers[i] = choices[rng.IntN(len(choices))]
				ranks := ranksOf(registers[i])
				want.Top[max(bits.Len64(ranks)-1, 0)]++
				for ; ranks != 0; ranks &= ranks - 1 {
					want.Seen[bits.TrailingZeros64(ranks)]++
				}
			}
			var levels Levels
			levels.Count(registers)
			if levels.Tally(precision, &got); got != want {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}
