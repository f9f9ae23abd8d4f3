package estimate_test

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"xtcprob/internal/estimate"
)

func randomTokens(hashes *rand.PCG, keys int) []uint32 {
	tokens := make([]uint32, keys)
	for i := range tokens {
		hash := hashes.Uint64()
		tokens[i] = uint32(hash>>38)<<6 | uint32(min(bits.LeadingZeros64(hash<<26), 38))
	}
	return tokens
}

func countTokens(parts ...[]uint32) estimate.Interval {
	tokens := slices.Concat(parts...)
	slices.Sort(tokens)
	return estimate.FromTokens(len(slices.Compact(tokens)))
}

func TestFewTokensAreExact(t *testing.T) {
	for n := range 101 {
		want := estimate.Interval{Value: float64(n), Low: float64(n), High: float64(n)}
		if got := estimate.FromTokens(n); got != want {
			t.Errorf("FromTokens(%d) = %v", n, got)
		}
	}
}

// The number of keys hidden by collisions is a Poisson count, so bias and
// coverage are sums over it, with no sampling.
func TestTokensAreUnbiasedAndCovered(t *testing.T) {
	for keys := 150; keys <= 65536; keys += 31 {
		n := float64(keys)
		hidden := n * (n - 1) / 2 / (3 << 26)
		var mean, coverage float64
		for c, chance := 0, math.Exp(-hidden); c < 50; c, chance = c+1, chance*hidden/float64(c+1) {
			got := estimate.FromTokens(keys - c)
			if !ordered(got) || got.High-got.Low > 4*math.Sqrt(hidden)+1 {
				t.Fatalf("FromTokens(%d) = %v", keys-c, got)
			}
			mean += chance * got.Value
			if got.Low <= n && n <= got.High {
				coverage += chance
			}
		}
		if coverage < 0.95 || math.Abs(mean-n) > 0.01 {
			t.Errorf("%d keys: mean %.3f, coverage %.4f", keys, mean, coverage)
		}
	}
}

func TestRealTokensCollideAsAssumed(t *testing.T) {
	const keys, runs, deviation = 65536, 50, 3.3 // the root of the 10.7 collisions expected
	hashes, excess := rand.NewPCG(1, 2), 0.0
	for range runs {
		excess += (countTokens(randomTokens(hashes, keys)).Value - keys) / runs
	}
	if math.Abs(excess) > 4*deviation/math.Sqrt(runs) {
		t.Errorf("%d keys are counted %.1f too high", keys, excess)
	}
}
