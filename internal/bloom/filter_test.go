package bloom

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"sync"
	"testing"

	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/hashing"
	"xtcprob/internal/testkit"
)

var layouts = []Flags{0, Blocked, Concurrent, Blocked | Concurrent}

func filled(t testing.TB, o Options, from, to int) *Filter {
	f := testkit.Keep(New(o))(t)
	testkit.AddRange(f, from, to)
	return f
}

func sameState(t *testing.T, what string, a, b *Filter) {
	t.Helper()
	if !bytes.Equal(testkit.Export(t, a), testkit.Export(t, b)) {
		t.Errorf("%s, flags %d: the states differ", what, a.flags)
	}
}

// The probing of docs/format.md, written the slow way.
func TestProbesAreTheDocumentedOnes(t *testing.T) {
	for _, flags := range layouts {
		f := filled(t, Options{Capacity: 300, Rate: 0.001, Hash: hashing.XXH128, Flags: flags}, 0, 300)
		want := make([]uint64, len(f.words))
		for i := range 300 {
			sum := f.hasher.Key(strconv.Itoa(i))
			h := sum.First
			block, _ := bits.Mul64(h, f.bits/512)
			for j := range uint64(f.probes) {
				bit, _ := bits.Mul64(h, f.bits)
				if flags&Blocked != 0 {
					bit = 512*block + 64*j + (sum.First*0xd1342543de82ef95+sum.Second)>>(58-6*j)%64
				}
				want[bit/64] |= 1 << (bit % 64)
				h = h*0xd1342543de82ef95 + sum.Second
			}
		}
		if !slices.Equal(f.words, want) {
			t.Errorf("flags %d: other bits are set", flags)
		}
	}
}

func TestCombining(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		for _, flags := range layouts {
			o := Options{Capacity: 3000, Rate: 0.01, Flags: flags}
			a, b := filled(t, o, 0, 2000), filled(t, o, 1000, 3000)
			union := testkit.Keep(a.Copy())(t)
			sameState(t, "copy", union, a)
			testkit.OK(t, union.Merge(b))
			sameState(t, "union", union, filled(t, o, 0, 3000))
			testkit.OK(t, union.Intersect(b))
			sameState(t, "intersection", union, b)
		}
	})
}

// sizedAsIn11 makes the filter that releases up to 1.1 made for a rate above 0.5.
func sizedAsIn11(t *testing.T, o Options, from, to int) *Filter {
	o.complete()
	m := math.Ceil(-float64(o.Capacity) * math.Log(o.Rate) / (math.Ln2 * math.Ln2))
	f := testkit.Keep(build(&plan{Options: o, count: 1, stages: [maxStages]geometry{{uint64(m), 1}}}, nil))(t)
	testkit.AddRange(f, from, to)
	return f
}

func TestLooseFiltersCombineWithThoseOfEarlierReleases(t *testing.T) {
	for _, o := range []Options{{Capacity: 20000, Rate: 0.55}, {Capacity: 20000, Rate: 0.9, Flags: Concurrent}} {
		for _, pair := range [][2]*Filter{
			{filled(t, o, 0, 200), sizedAsIn11(t, o, 100, 300)},
			{sizedAsIn11(t, o, 0, 200), filled(t, o, 100, 300)},
		} {
			union, both := testkit.Keep(pair[0].Copy())(t), pair[0]
			testkit.OK(t, union.Merge(pair[1]))
			testkit.OK(t, both.Intersect(pair[1]))
			for i := range 300 {
				if key := strconv.Itoa(i); !union.MayContain(key) || i/100 == 1 && !both.MayContain(key) {
					t.Fatalf("rate %g: lost key %d", o.Rate, i)
				}
			}
			// No range of a bit overlaps more than three others.
			if set := union.Info().BitsSet; set > 200+3*200 || both.Info().BitsSet > 150 {
				t.Errorf("rate %g: %d bits in the union, %d in both", o.Rate, set, both.Info().BitsSet)
			}
		}
	}
}

func TestInfoPredictsTheMeasuredRate(t *testing.T) {
	const n, probes = 20000, 400000
	testkit.EachKernel(t, func(t *testing.T) {
		for _, flags := range layouts[:3] {
			f := filled(t, Options{Capacity: n, Rate: 0.02, Flags: flags}, 0, n)
			hits := 0.0
			for id := range uint64(probes) {
				hits += float64(asByte(f.MayContainInteger(id)))
			}
			info := f.Info()
			if want := info.RateNow * probes; math.Abs(hits-want) > 4*math.Sqrt(want) {
				t.Errorf("flags %d: %.0f false positives, predicted %.0f", flags, hits, want)
			}
			// At this fill, the estimate's standard error is under sqrt(n/4).
			if math.Abs(float64(info.Keys)-n) > 4*math.Sqrt(n/4) {
				t.Errorf("flags %d: estimated %d keys", flags, info.Keys)
			}
		}
	})
}

// Run with -race, this also shows that every access is atomic.
func TestConcurrentUse(t *testing.T) {
	const threads, each = 4, 3000
	for _, flags := range []Flags{Concurrent, Concurrent | Blocked} {
		o := Options{Capacity: threads * each, Rate: 0.01, Flags: flags}
		shared, subset := filled(t, o, 0, 0), filled(t, o, 0, 500)
		var group sync.WaitGroup
		for thread := range threads {
			group.Add(1)
			go func() {
				defer group.Done()
				for i := thread * each; i < (thread+1)*each; i++ {
					key := strconv.Itoa(i)
					shared.TestAndAdd(key)
					if !shared.MayContain(key) {
						t.Errorf("lost key %s", key)
					}
					if i%500 == 0 {
						w := format.ToBuffer(make([]byte, shared.StoredSize()))
						if shared.Merge(subset) != errs.OK || subset.Merge(shared) != errs.OK ||
							shared.Store(&w) != errs.OK || shared.Info().BitsSet == 0 {
							t.Error("a whole-filter call failed")
						}
					}
				}
			}()
		}
		group.Wait()
		sameState(t, "threads", shared, filled(t, o, 0, threads*each))
	}
}
