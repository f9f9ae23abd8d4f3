package prob_test

import (
	"bytes"
	"database/sql"
	"math"
	"testing"

	"xtcprob/prob"
)

func TestSketchesCountExactlyAndThenClosely(t *testing.T) {
	for name, s := range everySketch() {
		add(s, 0, 100)
		add(s, 0, 100)
		if info := s.Info(); s.Count() != 100 || !info.Exact || info.Additions != 200 {
			t.Errorf("%s: counts %d, and is %+v", name, s.Count(), info)
		}
		add(s, 0, 5000)
		estimate, limit := must(s.Estimate()), 4*0.76/math.Sqrt(float64(int(1)<<s.Info().Precision))
		if math.Abs(math.Log(estimate.Value/5000)) > limit || s.Count() != uint64(math.Round(estimate.Value)) ||
			estimate.Low >= estimate.Value || estimate.High <= estimate.Value {
			t.Errorf("%s: counts %d, and estimates %v", name, s.Count(), estimate)
		}
	}
}

func TestSketchesMergeAndFold(t *testing.T) {
	for name, a := range everySketch() {
		b, both := everySketch()[name], everySketch()[name]
		options := a.Info().SketchOptions
		options.Precision = 4
		low, fromBytes := must(prob.NewSketch(options)), must(prob.NewSketch(options))
		add(a, 0, 60)
		add(b, 40, 90)
		if overlap := must(a.Overlap(b)); math.Round(overlap.Value) != 20 {
			t.Errorf("%s: the overlap is %v", name, overlap)
		}
		add(b, 90, 3000)
		for _, s := range []*prob.Sketch{both, low} {
			add(s, 0, 60)
			add(s, 40, 3000)
		}
		check(t, a.Merge(b))
		check(t, a.Merge(a))
		check(t, fromBytes.MergeBinary(must(a.MarshalBinary())))
		if !same(a, both) || !same(must(a.Clone()), a) || !same(must(a.Fold(4)), low) || !same(fromBytes, low) {
			t.Errorf("%s: a merge or fold differs from the same adds", name)
		}
	}
}

func TestSketchErrorsAreNamed(t *testing.T) {
	var s prob.Sketch
	other := func(o prob.SketchOptions) *prob.Sketch {
		s := must(prob.NewSketch(o))
		add(s, 0, 1000)
		return s
	}
	for word, c := range map[string]struct{ got, want error }{
		"precision 3":  {errorOf(prob.NewSketch(prob.SketchOptions{Precision: 3})), prob.ErrOptions},
		"precision 19": {errorOf(prob.NewSketch(prob.SketchOptions{Precision: 19})), prob.ErrOptions},
		"sparse":       {errorOf(prob.NewSketch(prob.SketchOptions{Sparse: true, Concurrent: true})), prob.ErrOptions},
		"Hash(9)":      {errorOf(prob.NewSketch(prob.SketchOptions{Hash: 9})), prob.ErrOptions},
		"4 to 14":      {errorOf(s.Fold(15)), prob.ErrOptions},
		"14 and 12":    {s.Merge(other(prob.SketchOptions{Precision: 12})), prob.ErrMismatch},
		"14 and 10":    {s.MergeBinary(must(other(prob.SketchOptions{Precision: 10}).AppendPacked(nil))), prob.ErrMismatch},
		"seeds":        {errorOf(s.Overlap(other(prob.SketchOptions{Seed: 1}))), prob.ErrMismatch},
		"murmur3":      {s.Merge(other(prob.SketchOptions{Hash: prob.Murmur3})), prob.ErrMismatch},
		"nil":          {s.Merge(nil), prob.ErrMismatch},
		"is a filter":  {s.MergeBinary(must(new(prob.Filter).MarshalBinary())), prob.ErrKind},
		"NULL":         {s.Scan(nil), prob.ErrFormat},
		"int64":        {s.Scan(int64(1)), prob.ErrFormat},
		"hex":          {s.Scan(`\x8g`), prob.ErrFormat},
	} {
		expectNamed(t, word, c.got, c.want)
	}
	if s.Count() != 0 {
		t.Error("a call that failed has changed the sketch")
	}
}

// tests/database has the test with a real server.
func TestScanTakesWhatDriversGive(t *testing.T) {
	var s prob.Sketch
	add(&s, 0, 500)
	packed, text := must(s.AppendPacked(nil)), must(s.Value()).(string)
	for _, value := range []any{text, []byte(text), packed, must(s.MarshalBinary())} {
		var scanned sql.Null[prob.Sketch]
		check(t, scanned.Scan(value))
		if !bytes.Equal(must(scanned.V.AppendPacked(nil)), packed) {
			t.Errorf("a %T gives another sketch", value)
		}
	}
}
