package bloom

import (
	"math"
	"math/rand/v2"
	"testing"

	"xtcprob/internal/hashing"
)

func TestClassicGeometryFollowsTheFormula(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 10000 {
		n, rate := math.Ceil(math.Exp2(24*rng.Float64())), math.Exp2(-1-40*rng.Float64())
		m := math.Ceil(-n * math.Log(rate) / (math.Ln2 * math.Ln2))
		want := geometry{max(uint64(m), 512), uint32(max(1, math.Round(m/n*math.Ln2)))}
		if got, ok := classicGeometry(n, rate); !ok || got != want {
			t.Fatalf("n %g, rate %g: got %v, want %v", n, rate, got, want)
		}
	}
}

func TestExtremeGeometry(t *testing.T) {
	if g, _ := classicGeometry(1<<29, 0.001); g.bits != 7_718_908_549 {
		t.Errorf("2^29 keys: %d bits", g.bits)
	}
	for _, n := range []float64{1, 2, 3, 1000} {
		if g, ok := classicGeometry(n, math.SmallestNonzeroFloat64); !ok || !g.validFor(0) {
			t.Errorf("%g keys at the least rate: %v could not be loaded again", n, g)
		}
	}
	for _, flags := range []Flags{0, Blocked} {
		if g, ok := (&Options{Capacity: math.MaxUint64, Rate: 0.01, Flags: flags}).stageGeometry(0); ok {
			t.Errorf("flags %d: 2^64 keys fit in %v", flags, g)
		}
	}
	if g, ok := blockedGeometry(1, 1e-40); ok {
		t.Errorf("eight probes reach 1e-40 with %v", g)
	}
}

// Expanding (1 - (63/64)^keys)^8 gives the Poisson mean in closed form.
func TestBlockedGeometryMeetsItsRateWithLittleToSpare(t *testing.T) {
	const n = 1e7
	for _, rate := range []float64{0.99, 0.5, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-7} {
		g, _ := blockedGeometry(n, rate)
		load, got := n/float64(g.bits/blockBits), 0.0
		for i, coefficient := range []float64{1, -8, 28, -56, 70, -56, 28, -8, 1} {
			got += coefficient * math.Exp(-load*(1-math.Pow(63.0/64, float64(i))))
		}
		if math.Abs(got/rate-blockedMargin) > 0.001 {
			t.Errorf("asked for %g, sized for %g", rate, got)
		}
	}
}

func TestDefaultHashWidensForStrictFilters(t *testing.T) {
	if defaultHash(1e6, 1e-12) != hashing.XXH3 || defaultHash(1e6, 1e-13) != hashing.XXH128 {
		t.Error("a million keys should need 128 bits below a rate of 8.7e-13")
	}
}
