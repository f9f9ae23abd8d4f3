package estimate_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"xtcprob/internal/estimate"
	"xtcprob/internal/estimate/simulate"
)

// The goals are the errors of a prototype of the joint likelihood, over 120 pairs
// each. Inclusion-exclusion has errors of 566, 740, 830, 539, 255 and 533 keys.
func TestIntersectionErrorAtPrecision14(t *testing.T) {
	for _, c := range []struct{ a, b, shared, goal float64 }{
		{1e5, 1e5, 0, 203}, {1e5, 1e5, 1e3, 333}, {1e5, 1e5, 1e4, 477}, {1e5, 1e5, 5e4, 408},
		{1e5, 1e4, 1e3, 134}, {1e6, 1e4, 5e3, 403},
	} {
		if testing.Short() && c.goal != 134 {
			continue
		}
		t.Run("", func(t *testing.T) {
			t.Parallel()
			r := simulate.Pair{Precision: 14, A: c.a, B: c.b, Shared: c.shared}.Intersection(1000)
			if math.Abs(r.RMS()/c.goal-1) > 0.15 || r.Coverage() < 0.93 {
				t.Errorf("%+v: error %.0f, coverage %.3f", c, r.RMS(), r.Coverage())
			}
		})
	}
}

// Over 1,000 runs a coverage of 95.5% is measured to 0.7 points.
func TestIntersectionCoversAndIsNotWide(t *testing.T) {
	for _, precision := range []int{8, 10} {
		for i, pair := range simulate.Pairs(precision) {
			if testing.Short() && (i > 0 || precision > 8) {
				continue
			}
			t.Run("", func(t *testing.T) {
				t.Parallel()
				for _, fraction := range []float64{0, 0.1, 0.5, 0.97, 1} {
					pair.Shared = math.Round(fraction * min(pair.A, pair.B))
					r := pair.Intersection(1000)
					if r.Coverage() < 0.93 {
						t.Errorf("%+v: coverage %.3f", pair, r.Coverage())
					}
					// A bell curve needs 3.92 errors, and whole keys one more at each end. If B hides
					// nearly all of A, the interval is all of A.
					if fraction == 0.5 && pair.B <= 100*pair.A && r.Width() > 1.3*3.92*r.RMS()+2 {
						t.Errorf("%+v: width %.1f for an error of %.1f", pair, r.Width(), r.RMS())
					}
				}
			})
		}
	}
}

// logLikelihood is that of the sizes of the three parts, from its definition.
func logLikelihood(joint *estimate.Joint, sizes [3]float64) (sum float64) {
	q := 64 - joint.Precision
	for k := 1; k <= q+1; k++ {
		r := math.Ldexp(1, -min(k, q)-joint.Precision)
		a, b, x := -math.Expm1(-sizes[0]*r), -math.Expm1(-sizes[1]*r), -math.Expm1(-sizes[2]*r)
		c := &joint.Ranks[k]
		counts := [...]uint32{c.Both[0], c.Both[1], c.Both[2], c.Both[3], c.OnlyA[0], c.OnlyA[1], c.OnlyB[0], c.OnlyB[1]}
		for i, chance := range [...]float64{
			(1 - a) * (1 - b) * (1 - x), a * (1 - b) * (1 - x), (1 - a) * b * (1 - x), x + (1-x)*a*b,
			(1 - a) * (1 - x), x + (1-x)*a, (1 - b) * (1 - x), x + (1-x)*b,
		} {
			if counts[i] > 0 {
				sum += float64(counts[i]) * math.Log(chance)
			}
		}
	}
	return sum
}

func TestIntersectionMaximisesTheLikelihood(t *testing.T) {
	// A standard error costs 0.5, so this is a seventh of one.
	const tolerance = 0.01
	hashes := rand.NewPCG(1, 2)
	for _, precision := range []int{8, 12} {
		a, b := simulate.NewSketch(precision), simulate.NewSketch(precision)
		for _, pair := range simulate.Pairs(precision) {
			for run := range 55 {
				pair.Shared = math.Round(float64(run%11) / 10 * min(pair.A, pair.B))
				pair.Fill(hashes, a, b)
				joint := simulate.Joint(a, b, pair.AHasTokens)
				inA, inB := pair.Sets(a, b)
				sizes := estimate.LikeliestParts(&joint, &inA, &inB)
				peak := logLikelihood(&joint, sizes)
				for step := min(pair.A, pair.B) / 2; step > min(pair.A, pair.B)/1000; step /= 3 {
					for _, way := range [][3]float64{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, -1}} {
						for _, length := range []float64{-step, step} {
							moved := sizes
							for i := range moved {
								moved[i] = max(moved[i]+length*way[i], 0)
							}
							if gain := logLikelihood(&joint, moved) - peak; gain > tolerance {
								t.Fatalf("%+v: %v is likelier than %v by %g", pair, moved, sizes, gain)
							}
						}
					}
				}
			}
		}
	}
}

func BenchmarkIntersection(b *testing.B) {
	pair := simulate.Pair{Precision: 14, A: 1e6, B: 1e6, Shared: 1e5}
	first, second := simulate.NewSketch(pair.Precision), simulate.NewSketch(pair.Precision)
	pair.Fill(rand.NewPCG(1, 2), first, second)
	joint := simulate.Joint(first, second, false)
	inA, inB := pair.Sets(first, second)
	for b.Loop() {
		estimate.Intersection(&joint, &inA, &inB)
	}
}
