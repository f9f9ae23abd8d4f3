package simulate

import (
	"math"
	"math/rand/v2"
	"testing"

	"xtcprob/internal/estimate"
)

// Every measured figure rests on Draw, so it is held against sketches built key by key.
func TestDrawMatchesRealSketches(t *testing.T) {
	const runs = 8000
	for _, c := range []struct{ precision, keys int }{{4, 150}, {8, 101}, {8, 700}, {6, 5000}, {10, 300}} {
		if testing.Short() && c.precision > 4 {
			continue
		}
		drawn := Methods(c.precision, float64(c.keys), runs)
		var built [len(MethodNames)]Record
		sketch, hashes := NewSketch(c.precision), rand.NewPCG(1, 2)
		for range runs {
			clear(sketch)
			sketch.Add(hashes, c.keys)
			tally, n := sketch.Tally(), float64(c.keys)
			for m := range built {
				built[m].Add(tally.Estimate(estimate.Method(m)), n, n/math.Sqrt(float64(len(sketch))))
			}
		}
		for m, want := range built {
			// Four standard errors of a difference of means; those of the RMS are no larger.
			tolerance := 4 * want.RMS() * math.Sqrt(2.0/runs)
			if got := drawn[m]; math.Abs(got.Bias()-want.Bias()) > tolerance || math.Abs(got.RMS()-want.RMS()) > tolerance {
				t.Errorf("%s, %+v: bias %.3f and error %.3f, want %.3f and %.3f",
					MethodNames[m], c, got.Bias(), got.RMS(), want.Bias(), want.RMS())
			}
		}
	}
}
