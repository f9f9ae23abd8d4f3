package estimate_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"xtcprob/internal/estimate"
	"xtcprob/internal/estimate/simulate"
	"xtcprob/internal/fmath"
)

var methods = []estimate.Method{estimate.Best, estimate.Classic, estimate.PlusPlus, estimate.SuperLogLog}

func ordered(i estimate.Interval) bool {
	return 0 <= i.Low && i.Low <= i.Value && i.Value <= i.High && i.High <= 1<<64
}

// addRegisters adds registers of one value. The low bits of spare say whether
// ranks top-1 and top-2 were seen.
func addRegisters(t *estimate.Tally, count uint32, top int, spare uint) {
	t.Top[top] += count
	for below := range 3 {
		if top-below >= 1 && (4|spare)>>(2-below)&1 != 0 {
			t.Seen[top-below] += count
		}
	}
}

func uniformTally(precision, top int, spare uint) estimate.Tally {
	t := estimate.Tally{Precision: precision}
	addRegisters(&t, 1<<precision, top, spare)
	return t
}

// oddTallies returns valid registers that random keys would never leave: all
// alike, and a few values in very unequal numbers.
func oddTallies() (tallies []estimate.Tally) {
	random := rand.NewPCG(3, 4)
	below := func(n int) int { return int(random.Uint64() % uint64(n)) }
	for p := estimate.MinPrecision; p <= estimate.MaxPrecision; p++ {
		for top := range 66 - p {
			tallies = append(tallies, uniformTally(p, top, 0), uniformTally(p, top, 3))
		}
		for range 500 {
			t := estimate.Tally{Precision: p}
			for left := 1 << p; left > 0; {
				count := max(left-below(left)>>below(p), 1)
				addRegisters(&t, uint32(count), min(max(below(86-p)-10, 0), 65-p), uint(below(4)))
				left -= count
			}
			tallies = append(tallies, t)
		}
	}
	return tallies
}

func TestValidMethods(t *testing.T) {
	for m, want := range map[estimate.Method]bool{0: true, 3: true, 4: false, math.MaxUint32: false} {
		if m.Valid() != want {
			t.Errorf("Method(%d).Valid() = %v", m, !want)
		}
	}
}

func TestEmptyAndFullSketches(t *testing.T) {
	for p := estimate.MinPrecision; p <= estimate.MaxPrecision; p++ {
		empty, full := uniformTally(p, 0, 0), uniformTally(p, 65-p, 3)
		for _, m := range methods {
			if got := empty.Estimate(m); got != (estimate.Interval{}) {
				t.Errorf("%s, precision %d, empty: %v", simulate.MethodNames[m], p, got)
			}
			if got := full.Estimate(m); fmath.RoundToCount(got.Value) != math.MaxUint64 {
				t.Errorf("%s, precision %d, full: %v", simulate.MethodNames[m], p, got)
			}
		}
	}
}

func TestAnyRegistersGiveAnInterval(t *testing.T) {
	for _, tally := range oddTallies() {
		for _, m := range methods {
			if got := tally.Estimate(m); !ordered(got) {
				t.Fatalf("%s of %v: %v", simulate.MethodNames[m], tally, got)
			}
		}
		best := tally.Estimate(estimate.Best)
		if best.Value != tally.Count() {
			t.Fatalf("%v: Count %v, Estimate %v", tally, tally.Count(), best)
		}
		if got := best.WithoutTokens(); !ordered(got) || got.Low < 101 || best.Low >= 101 && got != best {
			t.Fatalf("%v, without tokens: %v", best, got)
		}
	}
}

// likelihoodSlope is the derivative of the log-likelihood at load x, from its definition.
func likelihoodSlope(t *estimate.Tally, x float64) (slope float64) {
	q := 64 - t.Precision
	for k := 1; k <= q+1; k++ {
		r := math.Ldexp(1, -min(k, q))
		unseen := -float64(t.Seen[k])
		for _, registers := range t.Top[:k+3] {
			unseen += float64(registers)
		}
		slope += float64(t.Seen[k])*r/math.Expm1(x*r) - unseen*r
	}
	return slope
}

func TestCountMaximisesTheLikelihood(t *testing.T) {
	for _, tally := range oddTallies() {
		count, m := tally.Count(), math.Ldexp(1, tally.Precision)
		if count == 0 || count == 1<<64 {
			continue
		}
		x := count * (1 + 0.48/m) / m
		if !peaksNear(&tally, x, max(1e-6, 0.02/m)) {
			t.Fatalf("%v: the likelihood does not peak at %v", tally, count)
		}
	}
}

func peaksNear(t *estimate.Tally, x, tolerance float64) bool {
	return likelihoodSlope(t, x*(1-tolerance)) > 0 && likelihoodSlope(t, x*(1+tolerance)) < 0
}

func TestCountIsWithinAHundredthOfAnErrorOfThePeak(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for p := estimate.MinPrecision; p <= estimate.MaxPrecision; p++ {
		m := math.Ldexp(1, p)
		for n := 101.0; n < 1e18; n = math.Round(n * 1.7) {
			tolerance := estimate.PredictedError(p, n) / math.Sqrt(m) / 100
			for range 1 + 512>>p {
				tally := simulate.Draw(random, p, n)
				if count := tally.Count(); !peaksNear(&tally, count*(1+0.48/m)/m, tolerance) {
					t.Fatalf("%v: the likelihood does not peak within %g of %v", tally, tolerance, count)
				}
			}
		}
	}
}

func TestOlderMethodsIgnoreTheSpareBits(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for n := 200.0; n < 1e6; n *= 2 {
		tally := simulate.Draw(random, 10, n)
		bare := estimate.Tally{Precision: tally.Precision, Top: tally.Top}
		for _, m := range methods[1:] {
			if got, want := bare.Estimate(m), tally.Estimate(m); got != want {
				t.Errorf("%s, %g keys: %v, want %v", simulate.MethodNames[m], n, got, want)
			}
		}
	}
}

func TestSameBitsOnEveryCPU(t *testing.T) {
	tallies := oddTallies()
	hashes := rand.NewPCG(7, 8)
	for p := estimate.MinPrecision; p <= estimate.MaxPrecision; p++ {
		sketch := simulate.NewSketch(p)
		for range 16 {
			sketch.Add(hashes, 1<<p/2)
			tallies = append(tallies, sketch.Tally())
		}
	}
	var fingerprint uint64
	mix := func(i estimate.Interval) {
		for _, x := range []float64{i.Value, i.Low, i.High} {
			fingerprint = fingerprint*0x100000001b3 + math.Float64bits(x)
		}
	}
	for i, tally := range tallies {
		mix(fromTokens(7 * i))
		for _, m := range methods {
			mix(tally.Estimate(m))
		}
	}
	if want := uint64(0x59a8666b2420a4f4); fingerprint != want {
		t.Errorf("fingerprint %#x, want %#x", fingerprint, want)
	}
}

func BenchmarkCount(b *testing.B) {
	tally := simulate.Draw(rand.New(rand.NewPCG(1, 2)), 14, 1e6)
	for b.Loop() {
		tally.Count()
	}
}
