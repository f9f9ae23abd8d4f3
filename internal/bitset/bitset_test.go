package bitset

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"xtcprob/internal/cpu"
)

func randomWords(rng *rand.Rand, n int) []uint64 {
	words := make([]uint64, n)
	for i := range words {
		words[i] = rng.Uint64()
	}
	return words
}

func TestKernelsAndTwinsMatchTheDefinition(t *testing.T) {
	defer cpu.Use(cpu.AllKernels)
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 200 {
		cpu.Use([]cpu.Choice{cpu.AllKernels, cpu.NoKernels}[trial%2])
		n := trial / 2
		a, b := randomWords(rng, n), randomWords(rng, n)
		union, common, count := slices.Clone(a), slices.Clone(a), Count(a)
		Or(union, b)
		And(common, b)
		for i := range n {
			count -= uint64(bits.OnesCount64(a[i]))
			if union[i] != a[i]|b[i] || common[i] != a[i]&b[i] {
				t.Fatalf("%d words: word %d is wrong", n, i)
			}
		}
		if count != 0 {
			t.Fatalf("%d words: the count is off by %d", n, int64(count))
		}
	}
}
