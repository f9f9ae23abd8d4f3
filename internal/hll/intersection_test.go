//go:build !race

// These tests are long and use one thread, so the race detector leaves them out.

package hll

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/estimate/simulate"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/testkit"
)

func intersectionOf(t *testing.T, a, b *Sketch) estimate.Interval {
	t.Helper()
	i, code := a.Intersection(b)
	if code != errs.OK || !(0 <= i.Low && i.Low <= i.Value && i.Value <= i.High && i.High <= 0x1p64) {
		t.Fatalf("code %v, %v", code, i)
	}
	return i
}

func TestCellsAreSortedAsDefined(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for run := range 200 {
		p, aHasTokens := 4+run%9, run%2 == 0
		a, b := filled(t, Options{Precision: p, Flags: Sparse}, 0, 0), filled(t, Options{Precision: p}, 0, 0)
		plainA, plainB := simulate.NewSketch(p), simulate.NewSketch(p)
		add := func(keys int, toA, toB bool) {
			for range keys {
				hash := random.Uint64()
				index, value := register.Split(hash, 1<<p)
				if toA {
					a.addHash(hash)
					plainA[index] |= 1 << (value/4 - register.LevelOffset)
				}
				if toB {
					b.addHash(hash)
					plainB[index] |= 1 << (value/4 - register.LevelOffset)
				}
			}
		}
		keysOfA := a.tokenLimit()
		if !aHasTokens {
			keysOfA = 8 << p << random.IntN(3)
		}
		add(keysOfA/2, true, true)
		add(keysOfA/2, true, false)
		add(101+1<<p<<random.IntN(5), false, true)

		c := comparison{joint: estimate.Joint{Precision: p}}
		var snap snapshot
		testkit.OK(t, a.snapshot(&snap))
		tokens, _ := snap.tokens()
		c.tally(&side{registers: registersFor(t, a), tokens: tokens, whole: estimate.Set{HasTokens: aHasTokens}}, &side{registers: registersFor(t, b)}, 0, 1<<p)
		snap.free()
		want := simulate.Joint(plainA, plainB, aHasTokens)
		for k := 1; k <= 65-p; k++ {
			if c.joint.Ranks[k] != want.Ranks[k] {
				t.Fatalf("run %d, rank %d: %v, want %v", run, k, c.joint.Ranks[k], want.Ranks[k])
			}
		}
	}
}

func TestIntersectionWithItselfIsTheCount(t *testing.T) {
	for _, flags := range []Flags{0, Concurrent, Sparse} {
		for _, keys := range []int{0, 100, 101, 1000, 50000} {
			s := filled(t, Options{Precision: 12, Flags: flags}, 1021, 1021+keys)
			got, want := intersectionOf(t, s, s), estimateBy(t, s, estimate.Best)
			if math.Abs(got.Value-want.Value) > 1e-4*want.Value {
				t.Errorf("%d keys, flags %d: %v, want %v", keys, flags, got, want)
			}
		}
	}
}

func TestIntersectionOfUnevenKeys(t *testing.T) {
	const runs = 400
	inShard := func(keys int) load { return load{hashRange{0.3, 0.1}, keys} }
	outside := func(keys int) load { return load{hashRange{0.4, 0.9}, keys} }
	others := func(keys int) load { return load{allHashes, keys} }
	for _, c := range []struct {
		precision            int
		flagsA, flagsB       Flags
		shared, onlyA, onlyB []load
	}{
		{12, 0, 0, []load{inShard(300)}, []load{inShard(3000)}, []load{inShard(3000)}},
		{12, 0, 0, []load{inShard(300)}, nil, nil},
		{12, Sparse, 0, []load{inShard(300)}, []load{inShard(300)}, []load{inShard(3000)}},
		{12, Sparse, Sparse, []load{inShard(300)}, []load{inShard(600)}, []load{inShard(600)}},
		{12, 0, 0, []load{inShard(300)}, []load{inShard(300)}, []load{others(20000), outside(2700)}},
		{12, Sparse, 0, []load{inShard(300)}, []load{inShard(300)}, []load{others(20000), outside(2700)}},
		{12, Sparse, 0, []load{inShard(400), others(200)}, []load{others(300)}, []load{others(5000)}},
		{12, 0, 0, []load{inShard(20000), others(4000)}, nil, []load{others(500)}},
		{12, 0, 0, nil, everyOther(32, 1000), append(everyOther(8, 5000), others(3000))},
		{10, 0, 0, []load{others(5000)}, []load{inShard(30000)}, []load{{hashRange{0.35, 0.3}, 30000}}},
		{10, 0, 0, []load{{hashRange{0.37, 0.01}, 20000}}, []load{others(3000)}, []load{others(10000)}},
		{10, 0, 0, nil, []load{inShard(20000), others(2000)}, []load{inShard(20000), others(2000)}},
		{14, Sparse, Sparse, []load{others(1000)}, []load{{hashRange{0.3, 0.001}, 2000}}, []load{{hashRange{0.3, 0.001}, 2000}}},
	} {
		if testing.Short() && totalKeys(slices.Concat(c.shared, c.onlyA, c.onlyB)) > 1500 {
			continue
		}
		a, b := filled(t, Options{Precision: c.precision, Flags: c.flagsA}, 0, 0), filled(t, Options{Precision: c.precision, Flags: c.flagsB}, 0, 0)
		random := rand.New(rand.NewPCG(1, 2))
		var r simulate.Record
		for range runs {
			a.Clear()
			b.Clear()
			shared := addLoads(random, c.shared, a, b)
			smaller := shared + min(addLoads(random, c.onlyA, a), addLoads(random, c.onlyB, b))
			r.Add(intersectionOf(t, a, b), float64(shared), float64(smaller))
		}
		// An interval is four standard errors wide, and a few keys more. Where nothing is shared, the
		// value can only be too high.
		if r.Coverage() < leastCoverage(runs) || c.shared != nil && math.Abs(r.Bias()) > 0.35*r.RMS()+0.003 || r.Width() > 8*r.RMS()+0.02 {
			t.Errorf("%+v: coverage %.3f, bias %.4f, error %.4f, width %.3f", c, r.Coverage(), r.Bias(), r.RMS(), r.Width())
		}
	}
}

func TestShardsShareNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	a, b := filled(t, Options{Precision: 14}, 0, 0), filled(t, Options{Precision: 14}, 0, 0)
	hashRange{0, 0.25}.add(random, 100_000, a)
	hashRange{0.25, 0.25}.add(random, 100_000, b)
	if got := intersectionOf(t, a, b); got.Value > 0 || got.High > 2*100_000/4096 { // one register's keys
		t.Errorf("%v", got)
	}
}
