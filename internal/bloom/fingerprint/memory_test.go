//go:build !libc

package fingerprint

import (
	"slices"
	"testing"

	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
	"xtcprob/internal/mem/memtest"
	"xtcprob/internal/testkit"
)

// starved holds the sums, in a set that gets no memory to grow.
func starved(t *testing.T, sums []hashing.Sum) (*Set, memtest.Arena) {
	arena := memtest.New(t)
	s := newSet(t, arena.Allocator())
	arena.RefuseAfter(0)
	chunk, found := hashing.Chunk{Wide: true}, make([]byte, hashing.ChunkSize)
	for some := range slices.Chunk(sums, chunk.Capacity()) {
		for i, sum := range some {
			chunk.Set(i, sum)
		}
		chunk.Len = len(some)
		s.AddChunk(&chunk, &chunk, found)
	}
	return s, arena
}

func TestRateIsTheFractionOfWrongAnswers(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		sums := randomSums(1, 4000) // enough to fill about half of the parts
		s, arena := starved(t, sums)
		checkHolds(t, s, sums)
		wrong, chunk, found := 0, hashing.Chunk{Wide: true, Len: 1}, make([]byte, 1)
		for index := range partCount {
			chunk.Set(0, join(uint8(index), 12345))
			wrong += s.HasChunk(&chunk, &chunk, found)
		}
		if wrong < 64 || wrong > 192 || s.Rate() != float64(wrong)/partCount || s.Shortages == 0 {
			t.Errorf("%d parts say maybe, at a rate of %g", wrong, s.Rate())
		}
		rate := s.Rate()
		arena.Allow()
		more := randomSums(2, 50_000)
		for _, sum := range more {
			s.Add(sum)
		}
		checkHolds(t, s, slices.Concat(sums, more))
		if twin := restore(t, export(t, s), s.Count()); s.Rate() != rate || twin.Rate() != rate {
			t.Errorf("with memory again, the rate went from %g to %g, and to %g once stored", rate, s.Rate(), twin.Rate())
		}
		s.Clear()
		if s.Rate() != 0 {
			t.Error("a part is still full")
		}
	})
}

func TestFullPartsCombineWithoutLoss(t *testing.T) {
	sums := randomSums(3, 6000)
	left, right, shared := sums[:4000], sums[2000:], sums[2000:4000]
	for kinds := range 4 {
		var sets [2]*Set
		for i, own := range [][]hashing.Sum{left, right} {
			sets[i] = newSet(t, mem.Allocator{}, own...)
			if kinds>>i&1 != 0 {
				var arena memtest.Arena
				sets[i], arena = starved(t, own)
				arena.Allow()
			}
		}
		a, b := sets[0], sets[1]
		before := a.parts
		both := a.Intersection(b)
		checkHolds(t, both, shared)
		if !a.Merge(b) {
			t.Fatal("no memory")
		}
		checkHolds(t, a, sums)
		for index := range partCount {
			ours, theirs := before[index].full(), b.parts[index].full()
			if both.parts[index].full() != (ours && theirs) || a.parts[index].full() != (ours || theirs) {
				t.Fatalf("part %d, which was full in %t and %t", index, ours, theirs)
			}
		}
		both.Free()
	}
}

func TestCombiningWithoutMemoryChangesNothing(t *testing.T) {
	src, arena := newSet(t, mem.Allocator{}, randomSums(4, 250_000)...), memtest.New(t)
	s := newSet(t, arena.Allocator(), randomSums(5, 100)...)
	before, granted := export(t, s), 0
	for ; ; granted++ {
		arena.RefuseAfter(granted)
		if s.Merge(src) {
			break
		}
		if !slices.Equal(export(t, s), before) {
			t.Fatalf("changed by a merge that got %d blocks", granted)
		}
	}
	if granted < 4 || s.Count() != 250_100 {
		t.Errorf("%d fingerprints, with %d blocks", s.Count(), granted)
	}
	for granted = 0; ; granted++ {
		arena.RefuseAfter(granted)
		if both := s.Intersection(src); both != nil {
			if both.Count() != src.Count() {
				t.Errorf("%d in both", both.Count())
			}
			both.Free()
			break
		}
	}
}

func TestCrowdedValuesCombineWithOrWithoutScratch(t *testing.T) {
	sums := crowdedSums(0, 6000)
	src, want := newSet(t, mem.Allocator{}, sums[2000:]...), export(t, newSet(t, mem.Allocator{}, sums...))
	for _, scratch := range []bool{true, false} {
		arena := memtest.New(t)
		s := newSet(t, arena.Allocator(), sums[:4000]...)
		s.reserve(0, 8000)
		if !scratch {
			arena.RefuseAfter(0)
		}
		before := arena.Requests()
		if !s.Merge(src) || arena.Requests() == before || !slices.Equal(export(t, s), want) {
			t.Errorf("wrong union after %d requests, with scratch %t", arena.Requests()-before, scratch)
		}
		checkHolds(t, s, sums)
	}

	full := newSet(t, mem.Allocator{}, sums[:10]...)
	full.parts[0].markFullIf(true)
	both := full.Intersection(src)
	defer both.Free()
	if !slices.Equal(export(t, both), export(t, src)) {
		t.Error("a full part did not keep every value of the other")
	}
}

func TestACrowdedPartIsSortedOnceForAllItsChunks(t *testing.T) {
	values := make([]uint64, 100_000)
	for i := range values {
		values[i] = crowdedValues["wrapping among others"](uint64(i), uint64(len(values)))
	}
	arena := memtest.New(t)
	s := newSet(t, arena.Allocator())
	s.Merge(loaded(t, values))
	before := arena.Requests()
	stored := export(t, s)
	if requests := arena.Requests() - before; requests != 1 {
		t.Errorf("%d requests for scratch", requests)
	}
	checkValues(t, "the export", restore(t, stored, s.Count()), values)
	arena.RefuseAfter(0)
	if !slices.Equal(export(t, s), stored) {
		t.Error("other bytes without scratch")
	}
}

func TestAHintedSetMovesToItsBlocksWithoutMemory(t *testing.T) {
	const hint = 2_000_000
	arena := memtest.New(t)
	s := New(arena.Allocator(), hint)
	defer s.Free()
	arena.RefuseAfter(0)
	slots, _ := s.Size()
	sums := randomSums(6, 40_000)
	for i, sum := range sums {
		if s.Add(sum) {
			t.Fatalf("sum %d was there", i)
		}
		if i == 1000 && len(s.parts[0].slots) == s.hintedSlots {
			t.Error("a few values moved")
		}
	}
	checkHolds(t, s, sums)
	if _, bytes := s.Size(); uint64(partCount*len(s.parts[0].slots)) != slots || s.Shortages > 0 || bytes != arena.Bytes() {
		t.Errorf("%d slots in a part, in %d bytes", len(s.parts[0].slots), bytes)
	}
	if !slices.Equal(export(t, s), export(t, newSet(t, mem.Allocator{}, sums...))) {
		t.Error("other bytes than without a hint")
	}
}
