package simd

import (
	"math/bits"
	"math/rand/v2"
	"runtime"
	"testing"
)

// The kernels that belong to one sketch are tested there, against its Go code.

func randomWords(rng *rand.Rand, n int) []uint64 {
	words := make([]uint64, n)
	for i := range words {
		words[i] = rng.Uint64()
	}
	return words
}

func TestWordKernels(t *testing.T) {
	if !Enabled() {
		t.Skip("no kernels for this " + runtime.GOARCH + " CPU")
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 100 {
		a, b := randomWords(rng, n), randomWords(rng, n)
		union, common := append([]uint64(nil), a...), append([]uint64(nil), a...)
		count, done := PopCount(a)
		if done != n/8*8 || Or(union, b) != done || And(common, b) != done {
			t.Fatalf("%d words: the kernels did %d", n, done)
		}
		for i := range n {
			wantUnion, wantCommon := a[i], a[i]
			if i < done {
				wantUnion, wantCommon = a[i]|b[i], a[i]&b[i]
				count -= uint64(bits.OnesCount64(a[i]))
			}
			if union[i] != wantUnion || common[i] != wantCommon {
				t.Fatalf("%d words: word %d is wrong", n, i)
			}
		}
		if count != 0 {
			t.Fatalf("%d words: the count is off by %d", n, int64(count))
		}
	}
}

func TestDisabledKernelsDoNothing(t *testing.T) {
	Enable(false)
	defer Enable(true)
	if done := Or(make([]uint64, 64), make([]uint64, 64)); done != 0 {
		t.Errorf("did %d words", done)
	}
}
