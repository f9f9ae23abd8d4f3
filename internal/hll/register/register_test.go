package register

import (
	"bytes"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"xtcprob/internal/estimate"
	"xtcprob/internal/mem"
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
	testkit.EachKernel(t, func(t *testing.T) {
		var dst, src, want []byte
		for _, a := range possibleRegisters(4) {
			for _, b := range possibleRegisters(4) {
				dst, src, want = append(dst, a), append(src, b), append(want, registerOf(ranksOf(a)|ranksOf(b)))
			}
		}
		Merge(dst, src)
		if !bytes.Equal(dst, want) {
			t.Error("some pair merges wrongly")
		}
	})
}

func TestAddMatchesTheDefinitionOnEveryRank(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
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

// A damaged register may hold any byte.
func TestBatchesEqualSingleRaises(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(7, 8))
		for trial := range 2000 {
			want := []byte(testkit.RandomBytes(rng, 16<<(trial%5)))
			plain, shared, hashes := bytes.Clone(want), bytes.Clone(want), make([]uint64, trial%65)
			for i := range hashes {
				hashes[i] = rng.Uint64()<<60 | rng.Uint64()>>rng.IntN(65)
				Raise(want, hashes[i])
			}
			RaiseAll(plain, hashes)
			RaiseAllAtomic(shared, hashes)
			if !bytes.Equal(plain, want) || !bytes.Equal(shared, want) {
				t.Fatalf("%d hashes into %d registers: the results differ", len(hashes), len(want))
			}
		}
	})
}

func TestTallyMatchesTheDefinition(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 4))
		for trial := range 90 {
			precision := 4 + trial%15
			registers := make([]byte, 1<<precision)
			choices := possibleRegisters(precision)
			choices = choices[rng.IntN(len(choices)):]
			choices = choices[:1+rng.IntN(len(choices))]
			common := choices[:1+rng.IntN(len(choices))] // The others are rare, as high ranks are.
			got, want := estimate.Tally{}, estimate.Tally{Precision: precision}
			for i := range registers {
				registers[i] = common[rng.IntN(len(common))]
				if rng.IntN(400) == 0 {
					registers[i] = choices[rng.IntN(len(choices))]
				}
				ranks := ranksOf(registers[i])
				want.Top[max(bits.Len64(ranks)-1, 0)]++
				for ; ranks != 0; ranks &= ranks - 1 {
					want.Seen[bits.TrailingZeros64(ranks)]++
				}
			}
			var levels Levels
			cut := rng.IntN(len(registers)) * (trial % 2)
			levels.count(registers[:cut])
			levels.count(registers[cut:])
			levels.Tally(precision, &got)
			if got != want {
				t.Fatalf("got %v, want %v", got, want)
			}
			if len(registers) <= fewRegisters {
				got = estimate.Tally{}
				if !tallyFew(registers, &got) || got != want {
					t.Fatalf("few registers give %v, not %v", got, want)
				}
			}
		}
	})
}

func TestFoldAtomicEqualsFold(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		drop := 1 + rng.IntN(6)
		dst, src := mem.View[byte](make([]uint64, 4)), make([]byte, 32<<drop)
		for range 40 {
			Raise(dst, rng.Uint64())
			Raise(src, rng.Uint64())
		}
		want := slices.Clone(dst)
		Fold(want, src, 0, drop)
		for at := 0; at < len(src); {
			end := min(len(src), at+8*rng.IntN(20))
			FoldAtomic(dst, src[at:end], at, drop)
			at = end
		}
		if !slices.Equal(dst, want) {
			t.Fatalf("dropping %d bits gives %v, not %v", drop, dst, want)
		}
	}
}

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
		ClearImpossible(words, precision)
		if !slices.Equal(registers, want) {
			t.Errorf("precision %d differs", precision)
		}
	}
}

func TestSurveyJudgesEveryValueInEveryPlace(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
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
