package core

import (
	"slices"

	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/format"
	"xtcprob/internal/hll"
	"xtcprob/internal/keys"
)

// A Sketch estimates the number of distinct keys. One goroutine may use it at a time.
type Sketch struct{ core *hll.Sketch }

func sketchOf(core *hll.Sketch, code errs.Code) (*Sketch, error) {
	if code != errs.OK {
		return nil, errorOf(code)
	}
	return &Sketch{core}, nil
}

// NewSketch makes a sparse sketch, which is nearly exact for as long as it keeps its tokens.
func NewSketch(precision int, seed uint64) (*Sketch, error) {
	return sketchOf(hll.New(hll.Options{Precision: precision, Seed: seed, Flags: hll.Sparse}))
}

// NewAlike is NewSketch with the precision and hashing of s.
func (s *Sketch) NewAlike() (*Sketch, error) {
	options := s.core.Info().Options
	options.Flags = hll.Sparse
	return sketchOf(hll.New(options))
}

// ImportSparse copies a stored sketch into one that is no larger than its keys need.
func ImportSparse(data []byte) (*Sketch, error) {
	if fault := hll.Check(data); fault != format.NoFault {
		return nil, faults[fault]
	}
	stored, _ := hll.Peek(data)
	s, err := sketchOf(hll.New(hll.Options{Precision: stored.Precision, Hash: stored.Hash, Seed: stored.Seed, Flags: hll.Sparse}))
	if err == nil {
		err = errorOf(s.core.MergeBytes(data))
	}
	return s, err
}

// Free releases the sketch, which must not be used again.
func (s *Sketch) Free() {
	s.core.Free()
	s.core = nil
}

// Add inserts the keys.
func (s *Sketch) Add(batch []string) error {
	column := keys.OfStrings(batch)
	return errorOf(s.core.AddBatch(&column))
}

// Merge adds the keys of a sketch that has the same precision and hashing.
func (s *Sketch) Merge(other *Sketch) error { return errorOf(s.core.Merge(other.core)) }

// Fold lowers the precision to that given, unless it is as low already.
func (s *Sketch) Fold(precision int) error {
	if s.Info().Precision <= precision {
		return nil
	}
	folded, code := s.core.Fold(precision)
	if code == errs.OK {
		s.core.Free()
		s.core = folded
	}
	return errorOf(code)
}

// Count is the estimated number of distinct keys.
func (s *Sketch) Count() uint64 { return s.core.Count() }

// An Estimate is a number of keys, with its 95% confidence interval.
type Estimate struct{ Value, Low, High float64 }

func estimateOf(interval estimate.Interval, code errs.Code) (Estimate, error) {
	return Estimate{interval.Value, interval.Low, interval.High}, errorOf(code)
}

// Estimate is Count with its interval.
func (s *Sketch) Estimate() (Estimate, error) { return estimateOf(s.core.Estimate(estimate.Best)) }

// Overlap estimates the keys shared with a sketch that has the same precision and hashing.
func (s *Sketch) Overlap(other *Sketch) (Estimate, error) {
	return estimateOf(s.core.Intersection(other.core))
}

// SketchInfo describes a sketch.
type SketchInfo struct {
	Hashing
	Precision int
	Additions uint64
	Exact     bool
}

// Info costs little.
func (s *Sketch) Info() SketchInfo {
	info := s.core.Info()
	return SketchInfo{Hashing{hashNames[info.Hash], info.Seed}, info.Precision, info.Additions, info.Exact}
}

// AppendPacked appends the packed form.
func (s *Sketch) AppendPacked(out []byte) ([]byte, error) {
	out = slices.Grow(out, s.core.PackSize())
	n, code := s.core.Pack(out[len(out):cap(out)])
	return out[:len(out)+n], errorOf(code)
}

func (s *Sketch) store(w *format.Writer) errs.Code { return s.core.Store(w) }
func (s *Sketch) storedSize() uint64               { return s.core.StoredSize() }
