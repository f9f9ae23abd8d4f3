//go:build !libc

package hll

import (
	"bytes"
	"testing"

	"xtcprob/internal/errs"
	"xtcprob/internal/mem/memtest"
	"xtcprob/internal/testkit"
)

func TestAMergeThatCannotKeepTokensBesideRegistersTakesTheRegisters(t *testing.T) {
	o := Options{Precision: 14}
	src, _ := filledIn(t, o, 0, 60)
	*src.live().early = earlyTokensOf(t, o, 50)
	for granted, want := range []uint64{exactLimit + 1, 60} {
		arena := memtest.New(t)
		s := filled(t, Options{Precision: 14, Allocator: arena.Allocator()}, 0, 10)
		arena.RefuseAfter(granted)
		testkit.OK(t, s.Merge(src))
		arena.Allow()
		if !bytes.Equal(registersFor(t, s), registersFor(t, src)) || s.Count() != want || s.Info().Exact {
			t.Errorf("with %d blocks, it counts %d: %+v", granted, s.Count(), s.Info())
		}
		if info := s.Info(); info.Bytes != arena.Bytes() || info.Additions != 70 {
			t.Errorf("with %d blocks, it holds %d bytes: %+v", granted, arena.Bytes(), info)
		}
	}
}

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
					arena.Allow()
					if code == errs.OK {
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
