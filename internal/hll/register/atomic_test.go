package register

import (
	"math/rand/v2"
	"slices"
	"testing"

	"xtcprob/internal/mem"
)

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
