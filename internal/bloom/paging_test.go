//go:build linux

package bloom

import (
	"sync"
	"testing"

	"xtcprob/internal/testkit"
)

// tests/c/filter_memory.c measures the memory. These tests cover Go's heap, and threads.

const largeCapacity = 7_500_000

func TestOnlyNewKeysEndSmallPages(t *testing.T) {
	for _, flags := range layouts {
		f := filled(t, Options{Capacity: largeCapacity, Rate: 0.01, Flags: flags}, 0, 0)
		for range 3 * keysPerSample / 100 {
			testkit.AddRange(f, 0, 100)
		}
		if twin := testkit.Keep(f.Copy())(t); !f.onSmallPages() || !twin.onSmallPages() {
			t.Errorf("flags %d: 100 keys got huge pages", flags)
		}
		testkit.AddRange(f, 0, 20_000)
		if f.onSmallPages() || f.entriesAdd != (f.entriesLookUp && !f.concurrent) {
			t.Errorf("flags %d: 20,000 keys did not finish the move", flags)
		}
	}
}

func TestThreadsLoseNoKeyWhilePagesMove(t *testing.T) {
	const threads, each = 4, 6000
	o := Options{Capacity: largeCapacity, Rate: 0.01, Flags: Concurrent | Blocked}
	f := filled(t, o, 0, 0)
	var group sync.WaitGroup
	for thread := range threads {
		group.Add(1)
		go func() {
			defer group.Done()
			testkit.AddRange(f, thread*each, (thread+1)*each)
		}()
	}
	group.Wait()
	if f.onSmallPages() {
		t.Error("the move did not finish")
	}
	sameState(t, "threads", f, filled(t, o, 0, threads*each))
}
