package simulate

import (
	"math"
	"math/rand/v2"

	"xtcprob/internal/estimate"
)

// MethodNames names each estimate.Method.
var MethodNames = [...]string{"Best", "Classic", "HyperLogLog++", "SuperLogLog"}

// A Record sums up how a number of estimates fared.
type Record struct{ runs, errors, squares, covered, widths float64 }

// Add records an estimate, with its error and width as fractions of unit.
func (r *Record) Add(i estimate.Interval, truth, unit float64) {
	miss := (i.Value - truth) / unit
	r.runs++
	r.errors += miss
	r.squares += miss * miss
	r.widths += (i.High - i.Low) / unit
	if i.Low <= truth && truth <= i.High {
		r.covered++
	}
}

// Bias is the mean error.
func (r Record) Bias() float64 { return r.errors / r.runs }

// RMS is the root of the mean squared error.
func (r Record) RMS() float64 { return math.Sqrt(r.squares / r.runs) }

// Coverage is the fraction of intervals that held the truth.
func (r Record) Coverage() float64 { return r.covered / r.runs }

// Width is the mean width of the intervals.
func (r Record) Width() float64 { return r.widths / r.runs }

// Methods measures every method on the same sketches of n keys. Errors are
// relative, and multiplied by sqrt(m), so that all precisions read alike.
func Methods(precision int, n float64, runs int) (records [len(MethodNames)]Record) {
	random := rand.New(rand.NewPCG(uint64(precision), math.Float64bits(n)))
	unit := n / math.Sqrt(math.Ldexp(1, precision))
	for range runs {
		t := Draw(random, precision, n)
		for m := range records {
			records[m].Add(t.Estimate(estimate.Method(m)), n, unit)
		}
	}
	return records
}
