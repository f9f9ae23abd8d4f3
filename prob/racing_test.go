//go:build !race

package prob_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"xtcprob/prob"
)

// Whether the goroutines meet is up to the scheduler. Package guard has the test in which they must.
func TestUnsynchronisedAddsLeaveASoundHandle(t *testing.T) {
	for range 10 {
		for name, h := range everyHandle(1) {
			inParallel(4, func(index int) {
				for id := uint64(index); id < 8000; id += 4 {
					if id%8 < 4 {
						race(t, name, func() { h.AddUint64(id) })
					} else {
						race(t, name, func() { h.AddBatch(prob.Uint64s([]uint64{id})) })
					}
				}
			})
			check(t, zeroLike(h).UnmarshalBinary(must(h.MarshalBinary())))
		}
	}
}

func TestBatchesThatRaceWithClearLeaveASoundSketch(t *testing.T) {
	s, batch := must(prob.NewSketch(prob.SketchOptions{Precision: 8, Sparse: true})), prob.Strings(numbers(0, 1000))
	calls := []func(){s.Clear, func() { s.AddBatch(batch) }}
	inParallel(len(calls), func(index int) {
		for end := time.Now().Add(400 * time.Millisecond); time.Now().Before(end); {
			race(t, "sparse sketch", calls[index])
		}
	})
	check(t, new(prob.Sketch).UnmarshalBinary(must(s.MarshalBinary())))
}

// race allows the call no panic but the guard's.
func race(t *testing.T, name string, call func()) {
	defer func() {
		if cause := recover(); cause != nil && !strings.Contains(fmt.Sprint(cause), "another goroutine") {
			t.Errorf("%s: %v", name, cause)
		}
	}()
	call()
}
