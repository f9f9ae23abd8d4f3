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
	memory := zeroed(Space(limit))
	set.Open(memory, 0, limit, SaltFor(memory))
	return set
}

func TestSetAgreesWithAMap(t *testing.T) {
	testkit.BothKernels(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for range 100 {
			limit := 1 + rng.IntN(1<<rng.IntN(8))
			set, model := newSet(limit), map[uint32]bool{}
			spread := []uint32{20 * uint32(limit), 1<<32 - 1}[rng.IntN(2)] // with and without repeats
			for step := range 40 {
				if step%10 == 9 {
					limit = max(limit*(2+rng.IntN(2)), LeastCapacity+1)
					set.Move(zeroed(Space(limit)), limit)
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

func TestSpaceHoldsItsTokensInTenBytesEach(t *testing.T) {
	for n := 1; n <= 1<<16; n++ {
		if space := Space(n); Capacity(n) < n || space < 4*Capacity(n) || n > bucketSlots && space < 5*Capacity(n) || space > 10*n+bucketBytes {
			t.Fatalf("%d bytes for %d tokens", space, n)
		}
	}
}

// bucketsVisited is the work of finding every token once.
func bucketsVisited(s *Set) (visited int) {
	buckets := len(s.slots) / bucketSlots
	for at, token := range s.slots {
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
	addressSalt := other.salt
	other.salt = rng.Uint32()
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
		if set.salt == addressSalt {
			t.Fatal("tables at two addresses have one salt")
		}
		if set.salt = rng.Uint32(); set.Insert(list) != n || bucketsVisited(&set) > 2*n {
			t.Errorf("list %d: %d tokens take %d visits", i, set.Len(), bucketsVisited(&set))
		}
	}
	if other.Insert(oneBucket); bucketsVisited(&other) < 100*n {
		t.Error("tokens chosen with the salt in hand should crowd")
	}
}
