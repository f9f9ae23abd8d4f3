package hll

import (
	"runtime"
	"strconv"
	"sync"
	"testing"

	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/format"
	"xtcprob/internal/testkit"
)

// Run with -race, this also shows that every access is atomic. The small sizes make the threads
// race to the limit of the token set.
func TestConcurrentUse(t *testing.T) {
	const threads = 4
	o := Options{Precision: 10, Flags: Concurrent}
	for trial := range 60 {
		each := []int{24, 25, 26, 40, 2000}[trial%5]
		shared := filled(t, o, 0, 0)
		var group sync.WaitGroup
		for thread := range threads {
			from, to := thread*each, (thread+1)*each
			part := filled(t, Options{Precision: o.Precision}, from, from+each/2)
			group.Add(1)
			go func() {
				defer group.Done()
				for i := from + each/2; i < to; i++ {
					shared.Add(strconv.Itoa(i))
				}
				if shared.Merge(part) != errs.OK || shared.Count() == 0 || !exportHolds(shared, from, to) {
					t.Errorf("keys %d to %d are not all there", from, to)
				}
			}()
		}
		group.Wait()
		sameState(t, "threads", shared, filled(t, o, 0, threads*each))
	}
}

// Run with -race, this also shows that readers may race to keep a count.
func TestReadersRaceToCacheACount(t *testing.T) {
	s := filled(t, Options{Precision: 10}, 0, 0)
	for n := 50; n < 5000; n *= 2 {
		testkit.AddRange(s, 0, n)
		want := filled(t, s.Options(), 0, n).Count()
		var readers sync.WaitGroup
		for range 4 {
			readers.Add(1)
			go func() {
				defer readers.Done()
				if first, second := s.Count(), s.Count(); first != want || second != want {
					t.Errorf("counted %d and %d, not %d", first, second, want)
				}
			}()
		}
		readers.Wait()
	}
}

// exportHolds reports whether an export made now is valid, and gains nothing from these keys.
func exportHolds(s *Sketch, from, to int) bool {
	stored := make([]byte, 1<<s.precision()+496)
	w := format.ToBuffer(stored)
	if s.Store(&w) != errs.OK {
		return false
	}
	r := format.FromBuffer(stored[:w.Size])
	restored, code := Restore(&r)
	if code != errs.OK {
		return false
	}
	defer restored.Free()
	registers, count := string(restored.registers().Registers), restored.Count()
	testkit.AddRange(restored, from, to)
	return string(restored.registers().Registers) == registers && restored.Count() == count
}

func TestCountHasAKeyThatAnotherThreadIsStillAdding(t *testing.T) {
	s := filled(t, Options{Precision: 10, Flags: Concurrent}, 0, 1)
	s.live().early.size = 0 // as between the other thread's two steps
	testkit.AddRange(s, 0, 1)
	if got := s.Count(); got != 1 {
		t.Errorf("counted %d", got)
	}
}

// Sketches are exact to a union of 100 keys, so any overlap here is invented. The adding thread
// waits for a turn before each few keys, and so cannot finish before the intersections start.
func TestIntersectionDuringAddsInventsNoOverlap(t *testing.T) {
	const turns, keysPerTurn = 10, 5
	other := filled(t, Options{Precision: 10}, 1000, 1050)
	for range 300 {
		growing := filled(t, Options{Precision: 10, Flags: Concurrent}, 0, 0)
		nextTurn := make(chan int)
		var adding sync.WaitGroup
		adding.Add(1)
		go func() {
			defer adding.Done()
			for from := range nextTurn {
				testkit.AddRange(growing, from, from+keysPerTurn)
			}
		}()
		for from := 0; from < turns*keysPerTurn; from += keysPerTurn {
			nextTurn <- from
			for added := false; !added && !t.Failed(); runtime.Gosched() {
				added = growing.Count() == uint64(from+keysPerTurn)
				if common, code := other.Intersection(growing); code != errs.OK || common != (estimate.Interval{}) {
					t.Errorf("code %v, with %v keys in common", code, common)
				}
			}
		}
		close(nextTurn)
		adding.Wait()
	}
}
