//go:build !race

package prob_test

import (
	"runtime"
	"testing"

	"xtcprob/prob"
)

// The keys and answers are on the stack, so this also fails if a call lets them escape.
func TestAddsAndLookupsAllocateNothing(t *testing.T) {
	for name, f := range everyFilter() {
		allocations := testing.AllocsPerRun(10, func() {
			key, found := [20]byte{1}, [2]bool{}
			f.Add(key[:])
			f.AddString(string(key[:]))
			f.AddUint64(7)
			f.MayContain(key[:])
			f.MayContainUint64(7)
			f.TestAndAdd(key[:])
			for _, batch := range []prob.Batch{
				prob.Strings([]string{"a", string(key[:])}), prob.Bytes([][]byte{key[:], nil}), prob.Uint64s([]uint64{1, 2}),
			} {
				f.AddBatch(batch)
				f.MayContainBatch(batch, found[:])
				f.TestAndAddBatch(batch, found[:])
			}
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations", name, allocations)
		}
	}
	for name, s := range everySketch() {
		allocations := testing.AllocsPerRun(10, func() {
			key := [20]byte{1}
			s.Add(key[:])
			s.AddString(string(key[:]))
			s.AddUint64(7)
			s.AddBatch(prob.Strings([]string{"a", string(key[:])}))
			s.AddBatch(prob.Bytes([][]byte{key[:], nil}))
			s.AddBatch(prob.Uint64s([]uint64{1, 2}))
			s.Count()
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations", name, allocations)
		}
	}
}

func TestSmallSketchesAreSmall(t *testing.T) {
	const count, mostBytes = 10_000, 104
	keys := prob.Strings(numbers(0, 5))
	before := liveBytes()
	sketches := make([]prob.Sketch, count)
	for i := range sketches {
		sketches[i] = *must(prob.NewSketch(prob.SketchOptions{Sparse: true}))
		check(t, sketches[i].AddBatch(keys))
	}
	if each := (liveBytes() - before) / count; each > mostBytes {
		t.Errorf("a sparse sketch of 5 keys takes %d bytes", each)
	}
	runtime.KeepAlive(sketches)
}

func liveBytes() int64 {
	var now runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&now)
	return int64(now.HeapAlloc)
}
