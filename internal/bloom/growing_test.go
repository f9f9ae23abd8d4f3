package bloom

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/hashing"
	"xtcprob/internal/testkit"
)

var growingLayouts = []Flags{Grow, Grow | Blocked}

func TestStageRatesSumToLessThanTheRate(t *testing.T) {
	o := Options{Capacity: 1, Rate: 0.01, Flags: Grow}
	sum := 0.0
	for i := range maxStages {
		sum += o.stageRate(i)
	}
	if sum > 0.9*o.Rate || sum < 0.89*o.Rate {
		t.Errorf("they sum to %g", sum)
	}
}

func TestNoFilterReachesMaxStages(t *testing.T) {
	for _, flags := range growingLayouts {
		o := Options{Capacity: 1, Rate: math.Nextafter(1, 0), Flags: flags}
		if _, ok := o.stageGeometry(maxStages - 1); ok {
			t.Errorf("flags %d: the last stage could exist", flags)
		}
	}
}

func TestAStageIsAddedByTheFirstKeyThatDoesNotFit(t *testing.T) {
	f := filled(t, Options{Capacity: 10, Rate: 1e-9, Flags: Grow}, 0, 0)
	for stages, total := range []int{10, 40, 130, 400} {
		testkit.AddRange(f, 0, total)
		testkit.AddRange(f, 0, total)
		if f.stageCount() != stages+1 {
			t.Fatalf("%d keys take %d stages", total, f.stageCount())
		}
		f.Add(strconv.Itoa(total))
		if f.stageCount() != stages+2 {
			t.Fatalf("%d keys take %d stages", total+1, f.stageCount())
		}
	}
}

func TestGrowingBatchesEqualSingleCalls(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(9, 10))
		for range 150 {
			pool := testkit.RandomKeys(rng, 1+rng.IntN(1500))
			o := Options{
				Capacity: rng.Uint64N(200), Rate: math.Exp2(-0.2 - 12*rng.Float64()),
				Flags: growingLayouts[rng.IntN(2)], Hash: hashing.Kind(rng.IntN(3)), Seed: rng.Uint64N(2),
			}
			checkBatches(t, rng, filled(t, o, 0, 0), filled(t, o, 0, 0), pool, len(pool))
		}
	})
}

// The second capacity makes stages cross the chunks in which an export is written.
func TestAGrowingFilterGoesOnWhereItLeftOff(t *testing.T) {
	for _, flags := range growingLayouts {
		for _, capacity := range []int{7, 9000} {
			o := Options{Capacity: uint64(capacity), Rate: 1e-6, Flags: flags}
			original, whole := filled(t, o, 0, 5*capacity), filled(t, o, 0, 14*capacity)
			r := format.FromBuffer(testkit.Export(t, original))
			for _, f := range []*Filter{testkit.Keep(original.Copy())(t), testkit.Keep(Restore(&r))(t)} {
				testkit.AddRange(f, 5*capacity, 14*capacity)
				sameState(t, "resumed", f, whole)
				f.Clear()
				testkit.AddRange(f, 0, 5*capacity)
				sameState(t, "cleared", f, original)
			}
		}
	}
}

func TestRestoreRefusesImpossibleGrowingFilters(t *testing.T) {
	f := filled(t, Options{Capacity: 100, Rate: 0.01, Flags: Grow}, 0, 200)
	first := int(f.stageAt(0).bytes())
	testkit.Refuses(t, Restore, f, map[string]testkit.Edit{
		"version 1":             {At: 8, Bytes: "\x01"},
		"kind 1":                {At: 8, Bytes: "\x01\x00\x01"},
		"no growing flag":       {At: 12, Bytes: "\x00"},
		"concurrent":            {At: 12, Bytes: "\x09"},
		"blocked":               {At: 12, Bytes: "\x0a"},
		"no stages":             {At: 32, Bytes: "\x00"},
		"a stage too few":       {At: 32, Bytes: "\x01"},
		"a stage too many":      {At: 32, Bytes: "\x03"},
		"41 stages":             {At: 32, Bytes: "\x29"},
		"2^32 + 2 stages":       {At: 36, Bytes: "\x01"},
		"no capacity":           {At: 48, Bytes: "\x00"},
		"a huge next stage":     {At: 51, Bytes: "\x01"},
		"a tiny rate":           {At: 63, Bytes: "\x01"},
		"a longer stage":        {At: 66, Bytes: "\x01"},
		"no probes":             {At: 72, Bytes: "\x00"},
		"2^32 more probes":      {At: 92, Bytes: "\x01"},
		"padding":               {At: 127, Bytes: "\x01"},
		"a bit off a stage end": {At: 128 + first - 1, Bytes: "\x80"},
	})
}

func TestGrowingFiltersDoNotCombine(t *testing.T) {
	growing := filled(t, Options{Capacity: 100, Rate: 0.01, Flags: Grow}, 0, 10)
	sameShape := filled(t, Options{Capacity: 100, Rate: 0.01 * firstFraction}, 0, 10)
	for _, pair := range [][2]*Filter{{growing, growing}, {growing, sameShape}, {sameShape, growing}} {
		if pair[0].Merge(pair[1]) != errs.Invalid || pair[0].Intersect(pair[1]) != errs.Invalid {
			t.Errorf("flags %d took flags %d", pair[0].flags, pair[1].flags)
		}
	}
}
