package estimate_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"xtcprob/internal/estimate"
	"xtcprob/internal/estimate/simulate"
)

// With this many runs, a coverage of 95% is measured to 0.4%, an RMS error to
// 1.3% of itself and a bias to 0.02 standard errors.
const runs = 3000

// sizes returns numbers of keys above the exact range: around each method's
// switch, at different phases of a doubling, and far beyond 32 bits.
func sizes(precision int) []float64 {
	all := []float64{101, 5e9, 1e18}
	for _, load := range []float64{1.0 / 16, 0.7, 1.3, 2.4, 2.6, 5, 40, 370} {
		if n := math.Round(math.Ldexp(load, precision)); n > 101 {
			all = append(all, n)
		}
	}
	return all
}

func TestErrorAndCoverageAtEveryPrecision(t *testing.T) {
	for p := estimate.MinPrecision; p <= estimate.MaxPrecision; p++ {
		if testing.Short() && p != 8 {
			continue
		}
		runs := runs
		if p < 6 { // few registers bring the error closer to its limit, and spread it more
			runs *= 5
		}
		for _, n := range sizes(p) {
			records := simulate.Methods(p, n, runs)
			best, predicted := records[estimate.Best], estimate.PredictedError(p, n)
			if rms := best.RMS(); rms > 0.80 || rms < 0.8*predicted || rms > 1.2*predicted {
				t.Errorf("precision %d, %g keys: error %.3f, predicted %.3f", p, n, rms, predicted)
			}
			if math.Abs(best.Bias()) > 0.1*predicted {
				t.Errorf("precision %d, %g keys: bias %.3f", p, n, best.Bias())
			}
			// At 1e18 keys the classic large-range correction brings a bias of its own.
			wellFilled := n >= math.Ldexp(5, p) && n < 1e18
			for m, r := range records {
				name := simulate.MethodNames[m]
				if p >= 8 && (r.Coverage() < 0.93 || wellFilled && r.Coverage() > 0.97) {
					t.Errorf("%s, precision %d, %g keys: coverage %.3f", name, p, n, r.Coverage())
				}
				if wellFilled && math.Abs(r.Bias()) > 0.3*r.RMS() {
					t.Errorf("%s, precision %d, %g keys: bias %.3f", name, p, n, r.Bias())
				}
			}
		}
	}
}

// trimmedMeanError is SuperLogLog's error at a high load, times sqrt(m). A mean of the lowest 70%
// of the ranks varies as the mean of all of them does, once they are capped at that quantile.
func trimmedMeanError(load float64) float64 {
	var mean, square, slope float64 // of the distance below the cap; the slope is against log(load)
	for u, below := math.Ceil(math.Log2(load/-math.Log(0.7)))-1, 1.0; below < 10; u, below = u-1, below+1 {
		y := load * math.Exp2(-u)
		atMost := math.Exp(-y)
		mean, square, slope = mean+atMost, square+(2*below-1)*atMost, slope+y*atMost
	}
	return math.Sqrt(square-mean*mean) / slope
}

func TestErrorsAreThoseOfTheory(t *testing.T) {
	if got := estimate.PredictedError(14, 1e10); math.Abs(got-0.761) > 0.001 {
		t.Errorf("predicted error %.4f, want 0.761", got)
	}
	// The errors vary a little with each doubling of the load, so the runs are spread over one.
	const phases = 8
	var squares [len(simulate.MethodNames)]float64
	var trimmed float64 // about 1.10 squared: the 1.05 that is often quoted is not reached
	for phase := range phases {
		n := math.Round(1e8 * math.Exp2(float64(phase)/phases))
		trimmed += math.Pow(trimmedMeanError(math.Ldexp(n, -12)), 2) / phases
		for m, r := range simulate.Methods(12, n, runs) {
			squares[m] += r.RMS() * r.RMS() / phases
		}
	}
	tolerance := 4 / math.Sqrt(2*phases*runs) // four standard errors of an RMS error: 1.8%
	for m, want := range []float64{0.761, 1.039, 1.039, math.Sqrt(trimmed)} {
		if got := math.Sqrt(squares[m]); math.Abs(got/want-1) > tolerance {
			t.Errorf("%s: error %.3f, want %.3f", simulate.MethodNames[m], got, want)
		}
	}
}

func TestNoBiasWhereTheClassicMethodSwitches(t *testing.T) {
	const p = 14
	for load := 0.5; load <= 6; load += 0.25 {
		records := simulate.Methods(p, math.Ldexp(load, p), 1000)
		for _, m := range []estimate.Method{estimate.Best, estimate.PlusPlus} {
			if r := records[m]; math.Abs(r.Bias()) > 0.2*r.RMS() {
				t.Errorf("%s, load %g: bias %.3f, error %.3f", simulate.MethodNames[m], load, r.Bias(), r.RMS())
			}
		}
		if r := records[estimate.Classic]; load == 2.5 && r.Bias() < 2 {
			t.Errorf("the sweep misses the classic method's overcount of 2.4%%: bias %.3f", r.Bias())
		}
	}
}

func TestCountRisesWithoutJumps(t *testing.T) {
	const p, stride = 14, 64
	sketch, hashes := simulate.NewSketch(p), rand.NewPCG(1, 2)
	previous := 0.0
	for n := stride; n <= 6<<p; n += stride {
		sketch.Add(hashes, stride)
		tally := sketch.Tally()
		count := tally.Count()
		// At these loads a stride's rise varies by under 15 keys; a jump of one
		// standard error would be 30 to 480.
		if rise := count - previous; rise < 0 || rise > 2*stride {
			t.Fatalf("%d keys: the count went from %.1f to %.1f", n, previous, count)
		}
		previous = count
	}
}

// Uncorrected, the bias would reach 6 standard errors at this precision.
func TestSuperLogLogHasNoPeriodicBias(t *testing.T) {
	for phase := 0.0; phase < 1; phase += 0.125 {
		r := simulate.Methods(18, math.Round(math.Exp2(30+phase)), 1000)[estimate.SuperLogLog]
		if math.Abs(r.Bias()) > 0.2*r.RMS() {
			t.Errorf("2^%g keys: bias %.3f", 30+phase, r.Bias())
		}
	}
}

func TestHugeCounts(t *testing.T) {
	for _, n := range []float64{5e9, 1e10, 1e14, 1e18, 1e19} {
		records := simulate.Methods(14, n, runs)
		if r := records[estimate.Best]; r.RMS() > 0.80 || math.Abs(r.Bias()) > 0.1*r.RMS() {
			t.Errorf("%g keys: error %.3f, bias %.3f", n, r.RMS(), r.Bias())
		}
		for m, r := range records {
			if r.Coverage() < 0.93 {
				t.Errorf("%s, %g keys: coverage %.3f", simulate.MethodNames[m], n, r.Coverage())
			}
		}
	}
}
