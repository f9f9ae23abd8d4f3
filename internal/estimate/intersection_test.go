package estimate_test

import (
	"math/rand/v2"
	"testing"

	"xtcprob/internal/estimate"
	"xtcprob/internal/estimate/simulate"
)

func TestIntersectionOfExactCountsIsExact(t *testing.T) {
	for _, c := range [][4]int{{0, 0, 0, 0}, {0, 9, 9, 0}, {40, 60, 100, 0}, {40, 60, 75, 25}, {40, 60, 60, 40}} {
		got := estimate.Intersection(estimate.FromTokens(c[0]), estimate.FromTokens(c[1]), estimate.FromTokens(c[2]))
		if got != estimate.FromTokens(c[3]) {
			t.Errorf("sets of %d and %d, union %d: %v", c[0], c[1], c[2], got)
		}
	}
}

func TestIntersectionCoversAndIsNotWide(t *testing.T) {
	for _, pair := range []simulate.Pair{
		{Precision: 8, B: 100, MaxTokens: 100},  // only the union needs registers
		{Precision: 10, B: 500, MaxTokens: 256}, // sparse
		{Precision: 8, B: 1000, MaxTokens: 100}, // the load that the model fits worst
		{Precision: 8, B: 12000, MaxTokens: 100},
	} {
		for _, ratio := range []int{1, 10, 100} {
			for _, percent := range []int{0, 10, 50, 90, 100} {
				pair.A = pair.B / ratio
				pair.Shared = pair.A * percent / 100
				r := pair.Intersection(1500)
				if r.Coverage() < 0.93 {
					t.Errorf("%+v: coverage %.3f", pair, r.Coverage())
				}
				// A bell curve needs 3.92 errors. Near either end, clamping shrinks the
				// error more than the interval.
				if percent == 50 && r.Width() > 1.5*3.92*r.RMS() {
					t.Errorf("%+v: width %.3f for an error of %.3f", pair, r.Width(), r.RMS())
				}
			}
		}
	}
}

func TestIntersectionOfTokensThatCollide(t *testing.T) {
	const part = 4000
	hashes := rand.NewPCG(1, 2)
	var r simulate.Record
	for range 400 {
		onlyA, onlyB, both := randomTokens(hashes, part), randomTokens(hashes, part), randomTokens(hashes, part)
		r.Add(estimate.Intersection(countTokens(onlyA, both), countTokens(onlyB, both), countTokens(onlyA, onlyB, both)), part, 1)
	}
	if r.Coverage() < 0.93 || r.Width() > 4 {
		t.Errorf("coverage %.3f, width %.1f keys", r.Coverage(), r.Width())
	}
}
