package tokenset

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"xtcprob/internal/mem"
	"xtcprob/internal/testkit"
)

func zeroed(size int) []byte { return mem.View[byte](make([]uint32, size/4)) }

func newSet(limit int) (set Set) {
	set.Move(zeroed(Space(limit)), limit, mem.PointerTo(&set))
	return set
}

func TestSetAgreesWithAMap(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for range 100 {
			limit := 1 + rng.IntN(1<<rng.IntN(8))
			set, model := newSet(limit), map[uint32]bool{}
			spread := []uint32{20 * uint32(limit), 1<<32 - 1}[rng.IntN(2)] // with and without repeats
			for step := range 40 {
				if step%10 == 9 {
					limit *= 2 + rng.IntN(2)
					set.Move(zeroed(Space(limit)), limit, mem.PointerTo(&set))
				}
				tokens := make([]uint32, rng.IntN(2+limit/2))
				for i := range tokens {
					tokens[i] = 1 + rng.Uint32N(spread)
				}
				distinct := slices.Compact(slices.Sorted(slices.Values(tokens)))
				missing := slices.DeleteFunc(slices.Clone(distinct), func(token uint32) bool { return model[token] })
				if got := set.CountMissing(Of(distinct)); got != len(missing) {
					t.Fatalf("%d missing, not %d", got, len(missing))
				}
				if step%3 == 0 && len(missing) <= set.Room() {
					set.InsertAll(Of(distinct))
					for _, token := range missing {
						model[token] = true
					}
				}
				if step%2 == 1 && len(tokens) > 0 {
					fits := model[tokens[0]] || len(model) < limit
					if set.InsertOne(tokens[0]) != fits {
						t.Fatalf("InsertOne should report %v", fits)
					}
					if fits {
						model[tokens[0]], tokens = true, tokens[1:]
					}
				}
				done := 0
				for ; done < len(tokens) && (model[tokens[done]] || len(model) < limit); done++ {
					model[tokens[done]] = true
				}
				if got := set.Insert(tokens); got != done || set.Len() != len(model) || set.Room() != limit-len(model) {
					t.Fatalf("inserted %d, not %d, and holds %d, not %d", got, done, set.Len(), len(model))
				}
			}
			want := slices.Sorted(maps.Keys(model))
			short := set.List(make([]uint32, set.Len()))[:min(set.Len(), MaxShortList)]
			wantShort := slices.Sorted(slices.Values(short))
			SortShortList(short)
			if !slices.Equal(set.Sorted(zeroed(set.SortedSpace())), want) || !slices.Equal(short, wantShort) {
				t.Fatalf("the %d tokens differ", len(want))
			}
			for _, token := range want {
				if set.lacks(token) {
					t.Fatalf("token %x is not where the portable code looks", token)
				}
			}
		}
	})
}

// Tables of one shape are merged a bucket at a time, also where buckets are full or become so.
func TestTwinsMergeAsAnySets(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		const capacity = 100
		rng := rand.New(rand.NewPCG(5, 6))
		for range 2000 {
			var twins [2]Set
			for i := range twins {
				twins[i] = At(mem.PointerTo(&zeroed(Space(capacity))[0]), 0, Shape{Capacity: capacity})
			}
			var want []uint32
			for buckets, n := 1+rng.IntN(8), rng.IntN(capacity+1); len(want) < n; {
				token, owners := rng.Uint32()|1, 1+rng.IntN(3)
				if twins[0].home(token) < 8-buckets {
					continue // The last buckets overflow into the first.
				}
				want = append(want, token)
				for i := range twins {
					if owners>>i&1 != 0 {
						twins[i].InsertOne(token)
					}
				}
			}
			set := &twins[0]
			set.InsertAll(twins[1].Tokens())
			slices.Sort(want)
			if !slices.Equal(set.Sorted(zeroed(set.SortedSpace())), want) || slices.ContainsFunc(want, set.lacks) {
				t.Fatalf("it has %d of %d tokens, or cannot find one", set.Len(), len(want))
			}
		}
	})
}

func TestSpaceHoldsItsTokensInTenBytesEach(t *testing.T) {
	for n := 1; n <= 1<<16; n++ {
		capacity := CapacityFor(n)
		least := 4 * capacity
		if capacity > longestList {
			least += capacity
		}
		if space := Space(capacity); capacity < n || space < least || space > 10*n+bucketBytes {
			t.Fatalf("%d bytes for %d tokens", space, n)
		}
	}
}

// bucketsVisited is the work of finding every token once.
func bucketsVisited(s *Set) (visited int) {
	buckets := len(s.Slots()) / bucketSlots
	for at, token := range s.Slots() {
		if token != 0 {
			visited += 1 + (at/bucketSlots-s.home(token)+buckets)%buckets
		}
	}
	return visited
}

// With random tokens, a full table takes about 1.05 buckets per search. Tokens that crowd would
// take hundreds.
func TestChosenTokensDoNotCrowd(t *testing.T) {
	const n = 1 << 12
	rng := rand.New(rand.NewPCG(3, 4))
	other := newSet(n)
	addressSalt := other.shape.salt
	other.shape.salt = rng.Uint32()
	var oneBucket []uint32
	for token := uint32(1); len(oneBucket) < n; token++ {
		if other.home(token) == 0 {
			oneBucket = append(oneBucket, token)
		}
	}
	lists := [][]uint32{oneBucket}
	for shift := range 20 {
		list := make([]uint32, n)
		for i := range list {
			list[i] = uint32(i+1) << shift
		}
		lists = append(lists, list)
	}
	for i, list := range lists {
		set := newSet(n)
		if set.shape.salt == addressSalt {
			t.Fatal("tables at two addresses have one salt")
		}
		set.shape.salt = rng.Uint32()
		if set.Insert(list) != n || bucketsVisited(&set) > 2*n {
			t.Errorf("list %d: %d tokens take %d visits", i, set.Len(), bucketsVisited(&set))
		}
	}
	other.Insert(oneBucket)
	if bucketsVisited(&other) < 100*n {
		t.Error("tokens chosen with the salt in hand should crowd")
	}
}
