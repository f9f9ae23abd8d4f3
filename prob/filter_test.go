package prob_test

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"xtcprob/prob"
)

func TestBatchesAnswerAsSingleCallsDo(t *testing.T) {
	texts := slices.Concat(numbers(0, 1500), numbers(1400, 1500), []string{"", ""})
	var keys [][]byte
	each(texts, func(text string) { keys = append(keys, []byte(text)) })
	for _, batch := range []prob.Batch{prob.Strings(texts), prob.Bytes(keys)} {
		singly := everyFilter()
		for name, f := range everyFilter() {
			twin := singly[name]
			add(f, 0, 700)
			add(twin, 0, 700)
			answers := make([]bool, len(keys))
			compare := func(hits int, single func([]byte) bool) {
				for i, key := range keys {
					if answers[i] != single(key) {
						t.Fatalf("%s: the answers for key %d differ", name, i)
					} else if answers[i] {
						hits--
					}
				}
				if hits != 0 || !same(f, twin) {
					t.Errorf("%s: the hits are off by %d, or the contents differ", name, hits)
				}
			}
			compare(f.MayContainBatch(batch, answers), twin.MayContain)
			compare(must(f.TestAndAddBatch(batch, answers)), twin.TestAndAdd)
		}
	}
}

func TestFiltersFindTheirKeysAndFewOthers(t *testing.T) {
	for name, f := range everyFilter() {
		add(f, 0, 2999)
		f.AddUint64(7)
		runtime.GC()
		if !holds(f, 0, 2999) || !f.MayContainUint64(7) || f.MayContainBatch(prob.Uint64s([]uint64{7}), nil) != 1 {
			t.Errorf("%s: a key is missing", name)
		}
		// At 1%, 100 are expected, and this is five standard deviations more.
		if wrong := f.MayContainBatch(prob.Strings(numbers(3000, 13000)), nil); wrong > 150 {
			t.Errorf("%s: %d false positives", name, wrong)
		}
	}
}

func TestTooFewAnswersPanicBeforeAnyChange(t *testing.T) {
	var f prob.Filter
	defer func() {
		if recover() == nil || f.MayContainString("0") {
			t.Error("the call went ahead")
		}
	}()
	f.TestAndAddBatch(prob.Strings(numbers(0, 2)), make([]bool, 1, 2))
}

func TestBadFilterOptionsAreNamed(t *testing.T) {
	for word, options := range map[string]prob.FilterOptions{
		"rate 1":    {Rate: 1},
		"rate -0.5": {Rate: -0.5},
		"rate NaN":  {Rate: math.NaN()},
		"Layout(3)": {Layout: 3},
		"Hash(5)":   {Hash: 5},
		"capacity":  {Concurrent: true},
		"grow":      {Concurrent: true, Capacity: 10, Layout: prob.Fingerprints},
		"not xxh3":  {Layout: prob.Fingerprints, Hash: prob.XXH3},
	} {
		expectNamed(t, word, errorOf(prob.NewFilter(options)), prob.ErrOptions)
	}
}

func TestFilterBeyondAnyMemoryIsAnError(t *testing.T) {
	for _, capacity := range []uint64{1e13, 1e15, 1e18, math.MaxUint64} {
		for _, grow := range []bool{false, true} {
			expect(t, "a huge filter", errorOf(prob.NewFilter(prob.FilterOptions{Capacity: capacity, Grow: grow})), prob.ErrNoMemory)
		}
	}
}

func TestInfoGivesOptionsThatMakeTheSameFilter(t *testing.T) {
	for name, f := range everyFilter() {
		add(f, 0, 1000)
		info := f.Info()
		again := must(prob.NewFilter(info.FilterOptions))
		add(again, 0, 1000)
		if !same(f, again) || info.Hash == 0 || info.Keys < 950 || info.Keys > 1050 || info.Bytes < info.Bits/8 {
			t.Errorf("%s: %+v", name, info)
		}
	}
}

func TestFiltersMergeAndIntersect(t *testing.T) {
	for _, name := range []string{"classic", "blocked", "concurrent", "fingerprints"} {
		a, b, both := everyFilter()[name], everyFilter()[name], everyFilter()[name]
		add(a, 0, 600)
		add(b, 400, 1000)
		add(both, 0, 1000)
		union := must(a.Clone())
		check(t, union.Merge(b))
		check(t, union.Merge(union))
		check(t, a.Intersect(b))
		if !same(union, both) || !holds(a, 400, 600) || a.MayContainBatch(prob.Strings(numbers(0, 400)), nil) > 4 {
			t.Errorf("%s: a wrong union or intersection", name)
		}
	}
}

func TestFilterMismatchIsNamed(t *testing.T) {
	f := must(prob.NewFilter(prob.FilterOptions{Capacity: 100}))
	for word, options := range map[string]prob.FilterOptions{
		"grows":   {},
		"for 200": {Capacity: 200},
		"blocked": {Capacity: 100, Layout: prob.Blocked},
		"fnv1a":   {Capacity: 100, Hash: prob.FNV1a},
		"seeds":   {Capacity: 100, Seed: 1},
	} {
		expectNamed(t, word, f.Merge(must(prob.NewFilter(options))), prob.ErrMismatch)
	}
	expect(t, "nil", f.Intersect(nil), prob.ErrMismatch)
}
