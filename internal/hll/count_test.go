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
	"xtcprob/internal/testkit"
)

var methods = []estimate.Method{estimate.Best, estimate.Classic, estimate.PlusPlus, estimate.SuperLogLog}

// A hashRange is a fraction of all hashes. It goes on from the first hash if it passes the last.
type hashRange struct{ start, width float64 }

var allHashes = hashRange{0, 1}

func (r hashRange) add(random *rand.Rand, keys int, sketches ...*Sketch) {
	start, width := uint64(r.start*0x1p64), uint64(r.width*0x1p63)*2-1
	for range keys {
		hash := start + random.Uint64N(width)
		for _, s := range sketches {
			s.addHash(hash)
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

// A load is some keys from one range of hashes.
type load struct {
	hashRange
	keys int
}

// addLoads returns the number of keys.
func addLoads(random *rand.Rand, loads []load, sketches ...*Sketch) (keys int) {
	for _, l := range loads {
		l.add(random, l.keys, sketches...)
		keys += l.keys
	}
	return keys
}

func everyOther(ranges, keysInEach int) (loads []load) {
	for i := 0; i < ranges; i += 2 {
		loads = append(loads, load{hashRange{float64(i) / float64(ranges), 1 / float64(ranges)}, keysInEach})
	}
	return loads
}

// idealError is the relative standard error of a count that knew the ranges: 0.76/sqrt(m) in each,
// and up to a register's keys at either end. Only the last load may overlap others, as allHashes.
func idealError(precision int, loads []load) float64 {
	var keys, variance, others float64
	if last := loads[len(loads)-1]; last.hashRange == allHashes {
		others, loads = float64(last.keys), loads[:len(loads)-1]
	}
	add := func(n, width float64) {
		registers := math.Ldexp(width, precision)
		keys, variance = keys+n, variance+n*n*(0.76*0.76/max(registers-1, 1)+2/(3*registers*registers))
	}
	rest := 1.0
	for _, l := range loads {
		add(float64(l.keys)+others*l.width, l.width)
		rest -= l.width
	}
	add(others*rest, rest)
	return math.Sqrt(variance) / keys
}

func totalKeys(loads []load) (keys int) {
	for _, l := range loads {
		keys += l.keys
	}
	return keys
}

func TestCountOfUnevenKeys(t *testing.T) {
	const runs = 400
	others := func(keys int) load { return load{allHashes, keys} }
	for _, c := range []struct {
		o     Options
		loads []load
	}{
		{Options{Precision: 14}, []load{{hashRange{0.5, 0.5}, 150}}},
		{Options{Precision: 14}, []load{{hashRange{0.3, 0.1}, 3000}}},
		{Options{Precision: 14}, []load{{hashRange{0.123, 0.002}, 30000}}},
		{Options{Precision: 14}, []load{{hashRange{0, 1.0 / 16}, 100_000}, others(20_000)}},
		{Options{Precision: 14}, []load{{hashRange{0.25, 1.0 / 16}, 30_000}, others(100)}},
		{Options{Precision: 14}, []load{{hashRange{0.61, 0.01}, 20_000}, others(100_000)}},
		{Options{Precision: 12}, []load{{hashRange{0.9, 0.3}, 10000}}},
		{Options{Precision: 12}, []load{{hashRange{0.01, 0.97}, 10000}}},
		{Options{Precision: 12}, []load{{hashRange{0, 1.0 / 16}, 10000}, {hashRange{0.75, 1.0 / 16}, 10000}}},
		{Options{Precision: 12}, append(everyOther(64, 2000), others(3000))},
		{Options{Precision: 12, Flags: Concurrent}, []load{{hashRange{0.4, 1.0 / 3}, 20000}, others(5000)}},
		{Options{Precision: 10}, []load{{hashRange{3.0 / 7, 1.0 / 7}, 50_000}, others(15_000)}},
		{Options{Precision: 10}, []load{{hashRange{0.37, 0.01}, 50_000}, others(5000)}},
		{Options{Precision: 10}, []load{{hashRange{0.5, 0.5}, 10_000}, others(30_000)}},
		{Options{Precision: 10}, []load{{hashRange{0.1, 0.2}, 30_000}, {hashRange{0.3, 0.05}, 2000}, others(1000)}},
		{Options{Precision: 8}, []load{{hashRange{0.25, 1.0 / 16}, 20000}}},
		{Options{Precision: 8}, []load{{hashRange{0.25, 1.0 / 32}, 5000}}},
		{Options{Precision: 6}, []load{{hashRange{0.004, 0.996}, 50000}}}, // all but a quarter of one register
		{Options{Precision: 4}, []load{{hashRange{0.5, 0.5}, 5000}}},
		{Options{Precision: 14, Flags: Sparse}, []load{{hashRange{0.7, 1.0 / 256}, 4000}}},
		{Options{Precision: 14, Flags: Sparse}, []load{{hashRange{0.99, 0.02}, 4000}}},
		{Options{Precision: 14, Flags: Sparse}, []load{{hashRange{0.3, 0x1p-12}, 4000}}},
		{Options{Precision: 14, Flags: Sparse}, []load{{hashRange{0.3, 0.001}, 3000}, others(1000)}},
	} {
		if testing.Short() && (totalKeys(c.loads) > 20000 || c.o.Precision > 8) {
			continue
		}
		s, random := filled(t, c.o, 0, 0), rand.New(rand.NewPCG(1, 2))
		var records [len(simulate.MethodNames)]simulate.Record
		for range runs {
			s.Clear()
			keys := float64(addLoads(random, c.loads, s))
			for _, method := range methods {
				records[method].Add(estimateBy(t, s, method), keys, keys)
			}
		}
		for method, r := range records {
			if r.Coverage() < leastCoverage(runs) {
				t.Errorf("%s, %+v: coverage %.3f", simulate.MethodNames[method], c, r.Coverage())
			}
		}
		// The RMS error is measured to 5%, and with few registers it has a longer tail. An interval is
		// four standard errors wide.
		best, ideal := records[estimate.Best], idealError(c.o.Precision, c.loads)
		if best.RMS() > 1.25*ideal || math.Abs(best.Bias()) > 0.5*ideal || best.Width() > 8*ideal {
			t.Errorf("%+v: error %.4f, bias %.4f and width %.4f, for an ideal error of %.4f", c, best.RMS(), best.Bias(), best.Width(), ideal)
		}
	}
}

// Each shard has over ten times the load of the other registers, and starts anywhere.
func TestIntervalsHoldForAFewFullRegisters(t *testing.T) {
	const runs, precision, others = 200, 10, 20_000
	random := rand.New(rand.NewPCG(1, 2))
	both, shard := filled(t, Options{Precision: precision}, 0, 0), filled(t, Options{Precision: precision}, 0, 0)
	for _, c := range []struct{ registers, keys int }{{16, 4000}, {10, 7000}, {6, 20_000}} {
		if testing.Short() && c.keys > 4000 {
			continue
		}
		var counts, overlaps simulate.Record
		for range runs {
			both.Clear()
			shard.Clear()
			hashRange{random.Float64(), math.Ldexp(float64(c.registers), -precision)}.add(random, c.keys, both, shard)
			allHashes.add(random, others, both)
			counts.Add(estimateBy(t, both, estimate.Best), float64(c.keys+others), 1)
			overlaps.Add(intersectionOf(t, both, shard), float64(c.keys), 1)
		}
		if min(counts.Coverage(), overlaps.Coverage()) < leastCoverage(runs) {
			t.Errorf("%+v: coverage %.3f of counts and %.3f of overlaps", c, counts.Coverage(), overlaps.Coverage())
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

func TestCountOfRangesTooFineToSplitAdmitsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, loads := range [][]load{everyOther(1024, 50), append(everyOther(1024, 50), load{allHashes, 1000}), everyOther(256, 2000)} {
		s := filled(t, Options{Precision: 10}, 0, 0)
		keys := addLoads(random, loads, s)
		if got := intersectionOf(t, s, s); !holds(got, keys) {
			t.Errorf("%d ranges have %v in common with themselves", len(loads), got)
		}
		for _, method := range methods {
			if got := estimateBy(t, s, method); !holds(got, keys) {
				t.Errorf("%s, %d ranges: %v", simulate.MethodNames[method], len(loads), got)
			}
		}
	}
}

// MurmurHash3 gives the empty key a hash of 0.
func TestOneKeyOfAFreakRankIsOneKey(t *testing.T) {
	for _, precision := range []int{4, 10, 14} {
		for _, keys := range []int{130, 50_000} {
			for _, hash := range []uint64{0, 1 << 63, ^uint64(0) << (64 - precision)} {
				s := filled(t, Options{Precision: precision}, 0, keys)
				s.addHash(hash)
				var counter register.Counter
				want := counter.Tally(s.registers(), 0, 1<<precision).Estimate(estimate.Best).WithoutTokens()
				if got := estimateBy(t, s, estimate.Best); got != want {
					t.Errorf("precision %d, %d keys and hash %#x: %v, want %v", precision, keys, hash, got, want)
				}
			}
		}
	}
}

func TestOrdinaryKeysAreNotTakenForUneven(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for p := estimate.MinPrecision; p <= 14 && (p <= 5 || !testing.Short()); p++ {
		s := filled(t, Options{Precision: p}, 0, 0)
		for range 1 << 16 >> p {
			s.Clear()
			for keys, more := 0, 101; keys < 20<<p+101; keys, more = keys+more, (keys+more)/4 {
				allHashes.add(random, more, s)
				var counter register.Counter
				whole := counter.Tally(s.registers(), 0, 1<<p).Estimate(estimate.Best).WithoutTokens()
				parts := register.Parts{Surprise: register.Certain}
				if _, to := parts.From(s.ownRegisters(), 0); to != 1<<p || estimateBy(t, s, estimate.Best) != whole || whole.High == 0x1p64 {
					t.Fatalf("precision %d, %d keys: a cut at %d, and %v", p, keys+more, to, whole)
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
	precisions := []int{4, 5, 8, 11}
	if testing.Short() {
		precisions = precisions[:1]
	}
	for _, precision := range precisions {
		o := Options{Precision: precision}
		a, b, few := filled(t, o, 0, 200), filled(t, o, 0, 200), filled(t, o, 0, 50)
		for range 500 {
			a, b = b, a
			scramble(random, a.ownRegisters())
			a.finishRegisters()
			for _, method := range methods {
				estimateBy(t, a, method)
			}
			intersectionOf(t, a, b)
			intersectionOf(t, a, few)
		}
	}
}

func TestRepeatedKeysLeaveTheCountCached(t *testing.T) {
	for _, flags := range []Flags{0, Sparse} {
		for _, keys := range []int{200, 5000} {
			s := filled(t, Options{Precision: 12, Flags: flags}, 0, keys)
			count := s.Count()
			testkit.AddRange(s, 0, keys)
			if s.cachedCount != count<<8 {
				t.Errorf("%d keys, flags %d: cached %#x", keys, flags, s.cachedCount)
			}
		}
	}
}

func BenchmarkCount(b *testing.B) {
	s := filled(b, Options{Precision: 14}, 0, 30000)
	for b.Loop() {
		s.recount()
	}
}
