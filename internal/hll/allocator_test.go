//go:build !libc

package hll

import (
	"bytes"
	"testing"

	"xtcprob/internal/errs"
	"xtcprob/internal/mem/memtest"
	"xtcprob/internal/testkit"
)

// A merge may grow a sparse sketch by several steps, copy a table or turn dense.
func TestRefusedMergesIntoASparseSketchChangeNothing(t *testing.T) {
	sizes, refusals := []int{0, 12, 64, 200, 1024, 1025}, 0
	for _, ours := range sizes {
		for _, theirs := range sizes {
			for _, atOnce := range []bool{false, true} {
				arena := memtest.New(t)
				o := Options{Precision: 12, Flags: Sparse, Allocator: arena.Allocator()}
				s, src := filled(t, o, 0, ours), filled(t, o, ours, ours+theirs)
				before, held := testkit.Export(t, s), arena.Bytes()
				for granted := 0; ; granted++ {
					arena.RefuseAfter(granted)
					var code errs.Code
					if atOnce {
						code = mergeMany(s, src)
					} else {
						code = s.Merge(src)
					}
					if arena.Allow(); code == errs.OK {
						break
					}
					if code != errs.NoMemory || arena.Bytes() != held || !bytes.Equal(testkit.Export(t, s), before) {
						t.Fatalf("%d keys into %d, request %d: error %d, or a change", theirs, ours, granted, code)
					}
					refusals++
				}
				sameState(t, "merged", s, filled(t, Options{Precision: 12, Flags: Sparse}, 0, ours+theirs))
				if arena.Bytes() != s.Info().Bytes+src.Info().Bytes {
					t.Errorf("%d keys into %d: not all memory is the arena's", theirs, ours)
				}
			}
		}
	}
	if refusals == 0 {
		t.Error("no merge asked for memory")
	}
}
