package fingerprint

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
	"xtcprob/internal/testkit"
)

func newSet(t *testing.T, allocator mem.Allocator, sums ...hashing.Sum) *Set {
	s := New(allocator, 0)
	t.Cleanup(s.Free)
	for _, sum := range sums {
		s.Add(sum)
	}
	return s
}

func randomSums(seed uint64, n int) []hashing.Sum {
	rng := rand.New(rand.NewPCG(seed, 0))
	sums := make([]hashing.Sum, n)
	for i := range sums {
		sums[i] = hashing.Sum{First: rng.Uint64(), Second: rng.Uint64()}
	}
	return sums
}

// crowdedSums all start their search in one part's first or last line.
func crowdedSums(index uint8, n int) (sums []hashing.Sum) {
	for i := range uint64(n / 2) {
		sums = append(sums, join(index, i*7919%10007+1), join(index, math.MaxUint64-i*7919%10007))
	}
	return sums
}

func export(t *testing.T, s *Set) []byte {
	header := format.Header{Kind: format.Fingerprints, Hasher: hashing.Hasher{Kind: hashing.XXH128}, PayloadSize: PayloadSize(s.Count())}
	stored := make([]byte, header.PayloadSize+format.Overhead)
	w := format.ToBuffer(stored)
	w.Begin(&header)
	s.Write(&w)
	testkit.OK(t, w.Finish())
	return stored
}

func restore(t *testing.T, stored []byte, count uint64) *Set {
	r := format.FromBuffer(stored)
	testkit.OK(t, r.Begin(format.Bloom, new(format.Header)))
	s, code := Read(&r, r.Next(), count)
	testkit.OK(t, code)
	t.Cleanup(s.Free)
	return s
}

func checkHolds(t *testing.T, s *Set, sums []hashing.Sum) {
	t.Helper()
	for _, sum := range sums {
		if !s.Has(sum) {
			t.Fatalf("lost %x", sum)
		}
	}
}

func TestSplitKeeps72Bits(t *testing.T) {
	for _, sum := range randomSums(1, 1000) {
		index, value := split(sum)
		if again, same := split(join(index, value)); again != index || same != value {
			t.Fatalf("join does not undo split for %x", sum)
		}
	}
	s := newSet(t, mem.Allocator{}, join(0, 1<<63|1<<62))
	for bit := range 64 {
		if s.Has(join(0, (1<<63|1<<62)^1<<bit)) || s.Has(join(1<<(bit%8), 1<<63|1<<62)) {
			t.Errorf("bit %d is not kept", bit)
		}
	}
}

func TestChunksEqualAMap(t *testing.T) {
	pool := slices.Concat(randomSums(2, 60_000), crowdedSums(255, 400), []hashing.Sum{{}, join(7, 0)})
	testkit.EachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 0))
		s, want := newSet(t, mem.Allocator{}), map[hashing.Sum]bool{}
		chunk, ahead := hashing.Chunk{Wide: true}, hashing.Chunk{Wide: true}
		var found [hashing.ChunkSize]byte
		for range 30_000 {
			chunk, ahead.Len = ahead, rng.IntN(33)
			for i := range ahead.Len {
				ahead.Set(i, pool[len(pool)-1-rng.IntN(1+rng.IntN(len(pool)))])
			}
			adding, hits := rng.IntN(2) == 0, 0
			if adding {
				hits = s.AddChunk(&chunk, &ahead, found[:])
			} else {
				hits = s.HasChunk(&chunk, &ahead, found[:])
			}
			for i := range chunk.Len {
				sum := chunk.Sum(i)
				hits -= int(found[i])
				if found[i] != asByte(want[sum]) {
					t.Fatalf("got %d for %x", found[i], sum)
				}
				if adding {
					want[sum] = true
				}
			}
			if hits != 0 {
				t.Fatalf("the hits are off by %d", hits)
			}
		}
		if s.Count() != uint64(len(want)) || !want[hashing.Sum{}] || !want[join(7, 0)] {
			t.Errorf("%d fingerprints of %d hashes, which should include those of value 0", s.Count(), len(want))
		}
	})
}

// One part here spans several chunks of the payload, and its values wrap around its end.
func TestPayloadIsSortedAndReadsBack(t *testing.T) {
	sums := slices.Concat(randomSums(4, 5000), crowdedSums(0, 2000), crowdedSums(9, 2000))
	for _, sum := range randomSums(5, 100_000) {
		sums = append(sums, join(9, sum.First))
	}
	s := newSet(t, mem.Allocator{}, sums...)
	stored := export(t, s)
	slices.SortFunc(sums, func(a, b hashing.Sum) int {
		aIndex, aValue := split(a)
		bIndex, bValue := split(b)
		return cmp.Or(cmp.Compare(aIndex, bIndex), cmp.Compare(aValue, bValue))
	})
	for i, sum := range sums {
		if _, value := split(sum); binary.LittleEndian.Uint64(stored[format.HeaderSize+PayloadSize(uint64(i)):]) != value {
			t.Fatalf("value %d is not in its place", i)
		}
	}
	twin := restore(t, stored, s.Count())
	checkHolds(t, twin, sums)
	if !slices.Equal(export(t, twin), stored) {
		t.Error("the bytes have changed")
	}
}

// Searching for each of these values would pass over 2^39 slots, and outlast any test.
func TestReadTakesLinearTimeForValuesWithOneHome(t *testing.T) {
	const count = 1 << 20
	payload := make([]byte, PayloadSize(count))
	binary.LittleEndian.PutUint32(payload, count)
	for i := range uint64(count - 1) {
		binary.LittleEndian.PutUint64(payload[PayloadSize(i):], math.MaxUint64-count+i)
	}
	r := format.FromBuffer(nil)
	if _, code := Read(&r, payload, count); code != errs.Invalid || Valid(payload, count) {
		t.Errorf("got %d for a last value of 0", code)
	}
}

func TestMergeAndIntersectionEqualAdds(t *testing.T) {
	sums := slices.Concat(randomSums(6, 20_000), crowdedSums(3, 300), randomSums(7, 20_000))
	testkit.EachKernel(t, func(t *testing.T) {
		for _, cut := range [][2]int{{0, 0}, {10, 5}, {30_000, 100}, {20_200, 20_100}, {len(sums), 0}} {
			a, b := newSet(t, mem.Allocator{}, sums[:cut[0]]...), newSet(t, mem.Allocator{}, sums[cut[1]:]...)
			both := a.Intersection(b)
			if !slices.Equal(export(t, both), export(t, newSet(t, mem.Allocator{}, sums[cut[1]:cut[0]]...))) {
				t.Errorf("wrong intersection for %d", cut)
			}
			both.Free()
			if !a.Merge(b) || !a.Merge(a) || !slices.Equal(export(t, a), export(t, newSet(t, mem.Allocator{}, sums...))) {
				t.Errorf("wrong union for %d", cut)
			}
		}
	})
}

// loaded is the set that is read from a payload with those ascending values in part 0.
func loaded(t *testing.T, values []uint64) *Set {
	payload := make([]byte, directorySize, PayloadSize(uint64(len(values))))
	binary.LittleEndian.PutUint32(payload, uint32(len(values)))
	for _, value := range values {
		payload = binary.LittleEndian.AppendUint64(payload, value)
	}
	r := format.FromBuffer(nil)
	s, code := Read(&r, payload, uint64(len(values)))
	testkit.OK(t, code)
	t.Cleanup(s.Free)
	return s
}

// checkValues also searches for a few, to see that they lie where searches lead.
func checkValues(t *testing.T, name string, s *Set, want []uint64) {
	t.Helper()
	got := make([]byte, 8*s.Count())
	s.parts[0].writeSorted(got, 0)
	if len(got) != 8*len(want) {
		t.Fatalf("%s has %d values, not %d", name, len(got)/8, len(want))
	}
	for i, value := range want {
		if binary.LittleEndian.Uint64(got[8*i:]) != value || i%(len(want)/10+1) == 0 && !s.Has(join(0, value)) {
			t.Fatalf("%s has lost value %d", name, i)
		}
	}
}

// crowdedValues gives the ith of n ascending values, in ways that make long runs of slots.
var crowdedValues = map[string]func(i, n uint64) uint64{
	"one home":          func(i, n uint64) uint64 { return 1 + i },
	"wrapping":          func(i, n uint64) uint64 { return i - n },
	"an eighth of them": func(i, n uint64) uint64 { return 1<<63 + 1<<61/n*i },
	"wrapping among others": func(i, n uint64) uint64 {
		if i < n/8 {
			return 1 + 1<<63/n*8*i
		}
		return i - n
	},
}

// Searching for each of these values would pass over 2^40 slots or more, and outlast any test.
func TestCombiningTakesLinearTimeForCrowdedValues(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs millions of values")
	}
	const n = 3 << 20
	for name, valueAt := range crowdedValues {
		t.Run(name, func(t *testing.T) {
			var all, left, right, shared []uint64
			for i := range uint64(n) {
				value := valueAt(i, n)
				all = append(all, value)
				if i%4 != 0 {
					left = append(left, value)
				}
				if i%4 <= 1 {
					right = append(right, value)
				}
				if i%4 == 1 {
					shared = append(shared, value)
				}
			}
			a, b, twin := loaded(t, left), loaded(t, right), newSet(t, mem.Allocator{})
			both := a.Intersection(b)
			defer both.Free()
			if !twin.Merge(b) || !b.Merge(a) || !a.Merge(a) || !a.grow(0) {
				t.Fatal("no memory")
			}
			checkValues(t, "the intersection", both, shared)
			checkValues(t, "the copy", twin, right)
			checkValues(t, "the union", b, all)
			checkValues(t, "the grown set", a, left)
		})
	}
}

// A large part makes its neighbours grow too. The worst payload has just one in each block.
func TestReadTakesMemoryInProportionToThePayload(t *testing.T) {
	for slots := doubleFrom; slots <= 8*doubleFrom; slots *= 2 {
		s := newSet(t, mem.Allocator{})
		for index := 0; index < partCount; index += partsPerBlock(slots) {
			for _, sum := range randomSums(8, int(usualLimit(slots))+1) {
				s.Add(join(uint8(index), sum.First))
			}
		}
		stored := export(t, s)
		if _, bytes := restore(t, stored, s.Count()).Size(); bytes > 17<<20+40*uint64(len(stored)) {
			t.Errorf("%d bytes for a payload of %d", bytes, len(stored))
		}
	}
}
