//go:build !race

// These tests are long and use one thread, so the race detector leaves them out.

package hll

import (
	"math"
	"math/rand/v2"
	"testing"

	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/estimate/simulate"
	"xtcprob/internal/hll/register"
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
					a.record(hash)
					plainA[index] |= 1 << (value/4 - register.LevelOffset)
				}
				if toB {
					b.record(hash)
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
		if code := a.snapshot(&snap); code != errs.OK {
			t.Fatal(code)
		}
		if tokens, _ := snap.tokens(); aHasTokens {
			c.compareTokens(tokens, estimate.Tokens{Count: len(tokens), Share: 1}, b.registers, nil)
		} else {
			c.compareRegisters(a.registers, b.registers)
			if estimateBy(t, a, estimate.Best).Value > estimateBy(t, b, estimate.Best).Value {
				plainA, plainB = plainB, plainA
			}
		}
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

func TestIntersectionOfRangesOfHashes(t *testing.T) {
	const runs, shared = 300, 300
	shard := hashRange{0.3, 0.1}
	for _, c := range []struct {
		flagsA, flagsB Flags
		rangeB         hashRange
		onlyA, onlyB   int
	}{
		{0, 0, shard, 3000, 3000},
		{0, 0, shard, 0, 0},
		{Sparse, 0, shard, 300, 3000},
		{Sparse, Sparse, shard, 600, 600},
		{0, 0, allHashes, 300, 20000},
		{Sparse, 0, allHashes, 300, 20000},
	} {
		a, b := filled(t, Options{Precision: 12, Flags: c.flagsA}, 0, 0), filled(t, Options{Precision: 12, Flags: c.flagsB}, 0, 0)
		random := rand.New(rand.NewPCG(1, 2))
		var r simulate.Record
		for range runs {
			a.Clear()
			b.Clear()
			shard.add(random, shared, a, b)
			shard.add(random, c.onlyA, a)
			c.rangeB.add(random, c.onlyB, b)
			if c.rangeB == allHashes { // B is as dense outside the shard as inside it.
				hashRange{shard.start + shard.width, 1 - shard.width}.add(random, 9*shared, b)
			}
			r.Add(intersectionOf(t, a, b), shared, shared)
		}
		if r.Coverage() < leastCoverage(runs) || math.Abs(r.Bias()) > 0.35*r.RMS()+1.0/shared || r.Width() > 1.5 {
			t.Errorf("%+v: coverage %.3f, bias %.4f, error %.4f, width %.3f", c, r.Coverage(), r.Bias(), r.RMS(), r.Width())
		}
	}
}

func TestShardsShareNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	a, b := filled(t, Options{Precision: 14}, 0, 0), filled(t, Options{Precision: 14}, 0, 0)
	hashRange{0, 0.25}.add(random, 100_000, a)
	hashRange{0.25, 0.25}.add(random, 100_000, b)
	if got := intersectionOf(t, a, b); got != (estimate.Interval{}) {
		t.Errorf("%v", got)
	}
}
