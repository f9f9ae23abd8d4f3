//go:build !race

// These tests are long and use one thread, so the race detector leaves them out.

package hll

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/estimate/simulate"
	"xtcprob/internal/fmath"
	"xtcprob/internal/hashing"
	"xtcprob/internal/hll/register"
)

var methods = []estimate.Method{estimate.Best, estimate.Classic, estimate.PlusPlus, estimate.SuperLogLog}

// A hashRange is a share of all hashes. It goes on from the first hash if it passes the last.
type hashRange struct{ start, width float64 }

var allHashes = hashRange{0, 1}

func (r hashRange) add(random *rand.Rand, keys int, sketches ...*Sketch) {
	start, width := uint64(r.start*0x1p64), uint64(r.width*0x1p63)*2-1
	for range keys {
		hash := start + random.Uint64N(width)
		for _, s := range sketches {
			s.record(hash)
		}
	}
}

func holds(i estimate.Interval, truth int) bool {
	return i.Low <= float64(truth) && float64(truth) <= i.High
}

func estimateBy(t *testing.T, s *Sketch, method estimate.Method) estimate.Interval {
	t.Helper()
	i, code := s.Estimate(method)
	if code != errs.OK || !(0 <= i.Low && i.Low <= i.Value && i.Value <= i.High && i.High <= 0x1p64) {
		t.Fatalf("%s: code %v, %v", simulate.MethodNames[method], code, i)
	}
	if method == estimate.Best && s.Count() != fmath.RoundToCount(i.Value) {
		t.Fatalf("count %d, estimate %v", s.Count(), i)
	}
	return i
}

// leastCoverage is three standard errors below 95%.
func leastCoverage(runs int) float64 { return 0.95 - 3*math.Sqrt(0.95*0.05/float64(runs)) }

func TestCountOfOneShardOf16(t *testing.T) {
	const keys = 100_000
	hasher := hashing.New(hashing.XXH3, 0)
	for _, flags := range []Flags{0, Concurrent, Sparse} {
		s := filled(t, Options{Precision: 14, Flags: flags}, 0, 0)
		for i, added := uint64(1), 0; added < keys; i++ {
			if key := string(binary.LittleEndian.AppendUint64(nil, i)); hasher.Key(key).First>>60 == 0 {
				s.Add(key)
				added++
			}
		}
		for _, method := range methods {
			// The shard has 1,024 registers, so the older methods' interval is 13% wide.
			if got := estimateBy(t, s, method); !holds(got, keys) || got.High-got.Low > 0.15*keys {
				t.Errorf("%s, flags %d: %v", simulate.MethodNames[method], flags, got)
			}
		}
	}
}

func TestCountOfRangesOfHashes(t *testing.T) {
	const runs = 400
	for _, c := range []struct {
		o      Options
		keys   int // in each range
		ranges []hashRange
	}{
		{Options{Precision: 14}, 150, []hashRange{{0.5, 0.5}}},
		{Options{Precision: 14}, 3000, []hashRange{{0.3, 0.1}}},
		{Options{Precision: 14}, 30000, []hashRange{{0.123, 0.002}}},
		{Options{Precision: 12}, 10000, []hashRange{{0.9, 0.3}}},
		{Options{Precision: 12}, 10000, []hashRange{{0.01, 0.97}}},
		{Options{Precision: 12}, 10000, []hashRange{{0, 1.0 / 16}, {0.75, 1.0 / 16}}},
		{Options{Precision: 8}, 20000, []hashRange{{0.25, 1.0 / 16}}},
		{Options{Precision: 8}, 5000, []hashRange{{0.25, 1.0 / 32}}},
		{Options{Precision: 6}, 50000, []hashRange{{0.004, 0.996}}}, // all but a quarter of one register
		{Options{Precision: 4}, 5000, []hashRange{{0.5, 0.5}}},
		{Options{Precision: 14, Flags: Sparse}, 4000, []hashRange{{0.7, 1.0 / 256}}},
		{Options{Precision: 14, Flags: Sparse}, 4000, []hashRange{{0.99, 0.02}}},
		{Options{Precision: 14, Flags: Sparse}, 4000, []hashRange{{0.3, 0x1p-12}}},
	} {
		s, random := filled(t, c.o, 0, 0), rand.New(rand.NewPCG(1, 2))
		var records [len(simulate.MethodNames)]simulate.Record
		keys, registers := float64(c.keys*len(c.ranges)), math.Ldexp(c.ranges[0].width*float64(len(c.ranges)), c.o.Precision)
		for range runs {
			s.Clear()
			for _, r := range c.ranges {
				r.add(random, c.keys, s)
			}
			for _, method := range methods {
				records[method].Add(estimateBy(t, s, method), keys, keys)
			}
		}
		for method, r := range records {
			if r.Coverage() < leastCoverage(runs) {
				t.Errorf("%s, %+v: coverage %.3f", simulate.MethodNames[method], c, r.Coverage())
			}
		}
		// The error is that of a sketch of the registers in the range, less its two edges. Its RMS is
		// measured to 3.5%, and with few registers it has a longer tail.
		if best := records[estimate.Best]; best.RMS() > 1.2*0.76/math.Sqrt(max(registers-2, 1)) || math.Abs(best.Bias()) > 0.35*best.RMS() {
			t.Errorf("%+v: error %.4f, bias %.4f", c, best.RMS(), best.Bias())
		}
	}
}

func TestCountOfARangeTooNarrowToReadAdmitsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, flags := range []Flags{0, Sparse} {
		for _, r := range []hashRange{{0, 0x1p-14}, {0, 0x1p-24}, {0.3, 0x1p-20}, {0.5 - 0x1p-20, 0x1p-19}} {
			for _, keys := range []int{1000, 100_000} {
				s := filled(t, Options{Precision: 14, Flags: flags}, 0, 0)
				r.add(random, keys, s)
				if s.Info().Exact {
					continue // The range has hardly a hundred tokens.
				}
				if got := estimateBy(t, s, estimate.Best); !holds(got, keys) {
					t.Errorf("%d keys in %v, flags %d: %v", keys, r, flags, got)
				}
			}
		}
	}
}

// Other keys break up the gaps, and the count is then far too low.
func TestAShardAmongOtherKeysAdmitsItsError(t *testing.T) {
	const shardKeys = 100_000
	random := rand.New(rand.NewPCG(1, 2))
	for _, others := range []int{100, 1000, 10_000} {
		o := Options{Precision: 14}
		s, superset := filled(t, o, 0, 0), filled(t, o, 0, 0)
		hashRange{0.25, 1.0 / 16}.add(random, shardKeys, s, superset)
		allHashes.add(random, others, s, superset)
		allHashes.add(random, 500, superset)
		for _, method := range methods {
			if got := estimateBy(t, s, method); !holds(got, shardKeys+others) {
				t.Errorf("%s, %d other keys: %v", simulate.MethodNames[method], others, got)
			}
		}
		if got := intersectionOf(t, s, superset); !holds(got, shardKeys+others) {
			t.Errorf("intersection, %d other keys: %v", others, got)
		}
	}
}

func TestOrdinaryKeysAreNotTakenForUneven(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for p := estimate.MinPrecision; p <= 14; p++ {
		s := filled(t, Options{Precision: p}, 0, 0)
		for range 1 << 16 >> p {
			s.Clear()
			for keys, more := 0, 101; keys < 20<<p+101; keys, more = keys+more, (keys+more)/4 {
				allHashes.add(random, more, s)
				var tally estimate.Tally
				s.tally(&tally)
				if gap := register.LeaveOutGaps(s.registers, &tally, tally.Count()); gap != (estimate.Gap{}) {
					t.Fatalf("precision %d, %d keys: %+v", p, keys+more, gap)
				}
				if got := tally.Estimate(estimate.Best); got.High == 0x1p64 {
					t.Fatalf("precision %d, %d keys: %v", p, keys+more, got)
				}
			}
		}
	}
}

func TestNoEstimateBelowTheKeysThatEndedTheTokens(t *testing.T) {
	const runs = 400
	for _, precision := range []int{4, 8, 14} {
		s, random := filled(t, Options{Precision: precision}, 0, 0), rand.New(rand.NewPCG(1, 2))
		for _, keys := range []int{101, 102, 110} {
			var record simulate.Record
			for range runs {
				s.Clear()
				allHashes.add(random, keys, s)
				for _, method := range methods {
					if got := estimateBy(t, s, method); got.Low < 101 {
						t.Fatalf("%s, precision %d, %d keys: %v", simulate.MethodNames[method], precision, keys, got)
					}
				}
				record.Add(estimateBy(t, s, estimate.Best), float64(keys), 1)
			}
			if record.Coverage() < leastCoverage(runs) {
				t.Errorf("precision %d, %d keys: coverage %.3f", precision, keys, record.Coverage())
			}
		}
	}
}

// scramble fills registers with stretches of any bytes: possible or not, alike or mixed.
func scramble(random *rand.Rand, registers []byte) {
	for len(registers) > 0 {
		stretch := registers[:1+random.IntN(len(registers))>>random.IntN(6)]
		least, spread := random.IntN(256)*random.IntN(2), 1+random.IntN(256)>>random.IntN(10)
		for i := range stretch {
			stretch[i] = byte(least + random.IntN(spread))
		}
		registers = registers[len(stretch):]
	}
}

func TestAnyBytesGiveAnInterval(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, precision := range []int{4, 5, 8, 11} {
		o := Options{Precision: precision}
		a, b, few := filled(t, o, 0, 200), filled(t, o, 0, 200), filled(t, o, 0, 50)
		for range 500 {
			a, b = b, a
			scramble(random, a.registers)
			for _, method := range methods {
				estimateBy(t, a, method)
			}
			intersectionOf(t, a, b)
			intersectionOf(t, a, few)
		}
	}
}

func BenchmarkCount(b *testing.B) {
	s := filled(b, Options{Precision: 14}, 0, 30000)
	for b.Loop() {
		s.Count()
	}
}
