package fmath

import (
	"math"
	"math/rand/v2"
	"testing"
)

var functions = []struct {
	name            string
	ours, reference func(float64) float64
}{
	{"Log", Log, referenceLog},
	{"Log1p", Log1p, math.Log1p},
	{"Exp", Exp, referenceExp},
	{"Expm1", Expm1, math.Expm1},
}

// referenceLog avoids subnormal arguments, which math.Log gets wrong on amd64.
func referenceLog(x float64) float64 {
	if x > 0 && x < 0x1p-1022 {
		return math.Log(x*0x1p100) - 100*math.Ln2
	}
	return math.Log(x)
}

// referenceExp avoids the largest results, where math.Exp overflows early on amd64.
func referenceExp(x float64) float64 {
	if x > 709 {
		return math.Exp(x-1) * math.E
	}
	return math.Exp(x)
}

// arguments returns the edge cases, then numbers of every size and many of everyday size.
func arguments() []float64 {
	xs := []float64{
		0, 1, -1, 2, -2, 5e-324, 0x1p-1022, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN(),
		math.Sqrt2, math.Sqrt2 - 1, math.Ln2 / 2, 36, -36, 709.78, 709.79, -745.1, -745.2,
	}
	random := rand.NewPCG(1, 2)
	for range 50_000 {
		unit := float64(int64(random.Uint64())) / (1 << 63)
		xs = append(xs, math.Float64frombits(random.Uint64()), unit, 40*unit, 750*unit)
	}
	return xs
}

func TestAgreesWithPackageMath(t *testing.T) {
	const ulps = 3 // ours and the reference's together
	for _, f := range functions {
		for _, x := range arguments() {
			got, want := f.ours(x), f.reference(x)
			apart := int64(math.Float64bits(got) - math.Float64bits(want))
			if (apart < -ulps || apart > ulps || math.IsInf(want, 0)) &&
				got != want && !(math.IsNaN(got) && math.IsNaN(want)) {
				t.Fatalf("%s(%g) = %g, want %g", f.name, x, got, want)
			}
		}
	}
}

func TestSameBitsOnEveryCPU(t *testing.T) {
	var fingerprint uint64
	for _, f := range functions {
		for _, x := range arguments() {
			if y := f.ours(x); !math.IsNaN(y) {
				fingerprint = fingerprint*0x100000001b3 + math.Float64bits(y)
			}
		}
	}
	if want := uint64(0xdf9e06f78ffefa95); fingerprint != want {
		t.Errorf("fingerprint %#x, want %#x", fingerprint, want)
	}
}

func TestRoundToCount(t *testing.T) {
	for _, c := range []struct {
		x    float64
		want uint64
	}{
		{math.NaN(), 0}, {-3, 0}, {0, 0}, {math.Nextafter(0.5, 0), 0}, {0.5, 1}, {2.4, 2}, {2.5, 3},
		{1<<52 + 1, 1<<52 + 1}, {1 << 63, 1 << 63}, {1<<64 - 2048, 1<<64 - 2048},
		{1 << 64, math.MaxUint64}, {math.Inf(1), math.MaxUint64},
	} {
		if got := RoundToCount(c.x); got != c.want {
			t.Errorf("RoundToCount(%g) = %d, want %d", c.x, got, c.want)
		}
	}
}
