package estimate_test

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"xtcprob/internal/estimate"
	"xtcprob/internal/estimate/simulate"
)

func randomTokens(hashes *rand.PCG, keys int) []uint32 {
	tokens := make([]uint32, keys)
	for i := range tokens {
		hash := hashes.Uint64()
		tokens[i] = uint32(hash>>38)<<6 | uint32(min(bits.LeadingZeros64(hash<<26), 38))
	}
	return tokens
}

func everywhere(tokens int) estimate.Tokens { return estimate.Tokens{Count: tokens, Spread: 1} }

func fromTokens(tokens int) estimate.Interval { return everywhere(tokens).Estimate() }

func countTokens(parts ...[]uint32) int {
	tokens := slices.Concat(parts...)
	slices.Sort(tokens)
	return len(slices.Compact(tokens))
}

func TestFewTokensAreExact(t *testing.T) {
	for n := range 101 {
		want := estimate.Interval{Value: float64(n), Low: float64(n), High: float64(n)}
		if got := fromTokens(n); got != want {
			t.Errorf("%d tokens: %v", n, got)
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
			got := fromTokens(keys - c)
			if !ordered(got) || got.High-got.Low > 4*math.Sqrt(hidden)+1 {
				t.Fatalf("%d tokens: %v", keys-c, got)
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
		excess += (fromTokens(countTokens(randomTokens(hashes, keys))).Value - keys) / runs
	}
	if math.Abs(excess) > 4*deviation/math.Sqrt(runs) {
		t.Errorf("%d keys are counted %.1f too high", keys, excess)
	}
}

func TestCommonTokensAreExactToAUnionOf100(t *testing.T) {
	for _, c := range [][3]int{{0, 0, 0}, {0, 9, 0}, {40, 60, 0}, {40, 60, 25}, {40, 60, 40}, {100, 100, 100}} {
		if got := estimate.CommonTokens(everywhere(c[0]), everywhere(c[1]), c[2]); got != fromTokens(c[2]) {
			t.Errorf("sets of %d and %d that share %d: %v", c[0], c[1], c[2], got)
		}
	}
}

// With parts of 12,000 keys, 0.7 keys match by chance and 0.4 are hidden, on average.
func TestCommonTokensThatCollide(t *testing.T) {
	const runs = 300
	for _, c := range []struct{ own, shared int }{{4000, 4000}, {12000, 0}, {0, 12000}, {12000, 12000}} {
		if testing.Short() && c.own != 4000 {
			continue
		}
		hashes := rand.NewPCG(1, 2)
		var r simulate.Record
		for range runs {
			onlyA, onlyB, both := randomTokens(hashes, c.own), randomTokens(hashes, c.own), randomTokens(hashes, c.shared)
			a, b := countTokens(onlyA, both), countTokens(onlyB, both)
			r.Add(estimate.CommonTokens(everywhere(a), everywhere(b), a+b-countTokens(onlyA, onlyB, both)), float64(c.shared), 1)
		}
		if r.Coverage() < 0.93 || r.Width() > 8 || c.shared > 0 && math.Abs(r.Bias()) > 4*r.RMS()/math.Sqrt(runs) {
			t.Errorf("%+v: coverage %.3f, width %.1f keys, bias %.2f", c, r.Coverage(), r.Width(), r.Bias())
		}
	}
}
