package hll

import (
	"testing"

	"xtcprob/internal/estimate"
	"xtcprob/internal/testkit"
)

func TestRestoreRefusesImpossibleSketches(t *testing.T) {
	type edits = map[string]testkit.Edit
	testkit.Refuses(t, Restore, filled(t, Options{Precision: 12}, 0, 2), edits{
		"sparse and concurrent": {At: 12, Bytes: "\x05"},
		"precision 3":           {At: 32, Bytes: "\x03"},
		"precision 19":          {At: 32, Bytes: "\x13"},
		"precision 2^32 + 12":   {At: 36, Bytes: "\x01"},
		"no encoding":           {At: 40, Bytes: "\x00"},
		"too few registers":     {At: 40, Bytes: "\x03"},
		"reserved word":         {At: 56, Bytes: "\x01"},
		"token of rank 0":       {At: 64, Bytes: "\x00"},
		"token of rank 40":      {At: 64, Bytes: "\x28"},
		"repeated token":        {At: 64, Bytes: "\x01\x00\x00\x00\x01\x00\x00\x00"},
	})
	testkit.Refuses(t, Restore, filled(t, Options{Precision: 12, Flags: Sparse}, 0, 101), edits{
		"101 tokens, not sparse": {At: 12, Bytes: "\x00"},
	})
	testkit.Refuses(t, Restore, filled(t, Options{Precision: 12}, 0, 0), edits{
		"no pairs": {At: 40, Bytes: "\x02"},
	})
	testkit.Refuses(t, Restore, filled(t, Options{Precision: 12}, 0, 200), edits{
		"empty pair":         {At: 64, Bytes: "\x00"},
		"impossible pair":    {At: 64, Bytes: "\x0d"},
		"repeated index":     {At: 64, Bytes: "\x0c\x00\x00\x00\x10\x00\x00\x00"},
		"index past the end": {At: 32, Bytes: "\x0b"},
	})
	testkit.Refuses(t, Restore, filled(t, Options{Precision: 4}, 0, 200), edits{
		"rank 0":            {At: 64, Bytes: "\x08"},
		"seen below rank 1": {At: 64, Bytes: "\x11"},
		"nearly all empty":  {At: 64, Bytes: string(make([]byte, 13))},
	})
}

func FuzzRestore(f *testing.F) {
	use := func(s *Sketch) {
		for method := estimate.Best; method.Valid(); method++ {
			if e, _ := s.Estimate(method); !(e.Low >= 0 && e.Low <= e.Value && e.Value <= e.High) {
				panic("an interval is out of order")
			}
		}
		s.Count()
		s.Intersection(s)
		folded, _ := s.Fold(4)
		folded.Free()
	}
	testkit.FuzzRestore(f, Restore, use,
		filled(f, Options{Precision: 14}, 0, 5),
		filled(f, Options{Precision: 10, Flags: Sparse}, 0, 120),
		filled(f, Options{Precision: 10}, 0, 110),
		filled(f, Options{Precision: 8}, 0, 5000),
		filled(f, Options{Precision: 4, Flags: Concurrent, Seed: 3}, 0, 1000))
}
