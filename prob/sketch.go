package prob

import (
	"cmp"
	"sync"

	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/hll"
)

// A Sketch is a HyperLogLog, which counts distinct keys in a fixed amount of memory: exactly up to
// 100, and then within the error that its precision gives.
//
// The zero value is an empty sketch with the zero [SketchOptions]. A copy of any other value refers
// to the same sketch; use [Sketch.Clone] for an independent one.
type Sketch struct {
	core *hll.Sketch // nil in the zero value
}

// NewSketch returns an empty sketch. It fails with [ErrOptions].
func NewSketch(o SketchOptions) (s *Sketch, err error) {
	// This is small enough to be inlined, so a caller who keeps the value allocates only the core.
	var made Sketch
	if err = made.start(o); err == nil {
		s = &made
	}
	return
}

func (s *Sketch) start(o SketchOptions) error {
	core, code := hll.New(o.forCore())
	if code == errs.Invalid {
		return o.fault()
	}
	s.core = core
	return errorOf(code)
}

var emptySketch = sync.OnceValue(func() *Sketch {
	s, _ := NewSketch(SketchOptions{})
	return s
})

// coreOrEmpty lets readers leave a zero value alone, since there may be several at once.
func (s *Sketch) coreOrEmpty() *hll.Sketch {
	if core := s.core; core != nil {
		return core
	}
	return emptySketch().core
}

// writesFreely says whether a call for one key may go straight to the core.
func writesFreely(core *hll.Sketch) bool { return core != nil && core.Guard.Idle() && !core.Reshapes() }

func (s *Sketch) read(call func(*hll.Sketch)) error {
	core := s.coreOrEmpty()
	return core.Guard.Run(false, func() { call(core) })
}

// write claims even a sketch that has registers, since a racing Clear would take them away.
func (s *Sketch) write(call func(*hll.Sketch)) error {
	if s.core == nil {
		s.start(SketchOptions{})
	}
	core := s.core
	return core.Guard.Run(!core.KeepsShape(), func() { call(core) })
}

// Add adds a key.
func (s *Sketch) Add(key []byte) { s.AddString(asString(key)) }

// AddString adds the key that has the string's bytes.
func (s *Sketch) AddString(key string) {
	if core := s.core; writesFreely(core) {
		core.Add(key)
	} else {
		s.write(func(core *hll.Sketch) { core.Add(key) })
	}
}

// AddUint64 adds an integer id or the caller's own hash, however weak. It never equals a key of bytes.
func (s *Sketch) AddUint64(id uint64) {
	if core := s.core; writesFreely(core) {
		core.AddInteger(id)
	} else {
		s.write(func(core *hll.Sketch) { core.AddInteger(id) })
	}
}

// AddBatch adds the keys. It fails only as [Sketch.Err] does.
func (s *Sketch) AddBatch(keys Batch) error {
	var code errs.Code
	lost := s.write(func(core *hll.Sketch) { code = keys.addTo(core) })
	return cmp.Or(lost, errorOf(code))
}

// Count returns the number of distinct keys.
func (s *Sketch) Count() (count uint64) {
	if lost := s.read(func(core *hll.Sketch) { count = core.Count() }); lost != nil {
		return 0
	}
	return count
}

// An Estimate is a number of keys, with its 95% confidence interval.
type Estimate struct{ Value, Low, High float64 }

// Estimate is [Sketch.Count] with its interval. It fails only as [Sketch.Err] does.
func (s *Sketch) Estimate() (Estimate, error) {
	var i estimate.Interval
	var code errs.Code
	lost := s.read(func(core *hll.Sketch) { i, code = core.Estimate(estimate.Best) })
	return Estimate{i.Value, i.Low, i.High}, cmp.Or(lost, errorOf(code))
}

// Overlap estimates the number of keys that are in both sketches, on the terms of [Sketch.Merge]. Its
// error grows with the sketches' own counts, so look at the interval of a small overlap.
func (s *Sketch) Overlap(other *Sketch) (Estimate, error) {
	var i estimate.Interval
	err := s.pairWith(other, func(theirs *hll.Sketch) (code errs.Code, lost error) {
		lost = s.read(func(ours *hll.Sketch) { i, code = ours.Intersection(theirs) })
		return code, lost
	})
	return Estimate{i.Value, i.Low, i.High}, err
}

// Merge adds the keys of another sketch. The two must have the same precision, hash and seed, or the
// error is [ErrMismatch]. [Sketch.Fold] lowers a precision.
func (s *Sketch) Merge(other *Sketch) error {
	return s.pairWith(other, func(theirs *hll.Sketch) (code errs.Code, lost error) {
		lost = s.write(func(ours *hll.Sketch) { code = ours.Merge(theirs) })
		return code, lost
	})
}

func (s *Sketch) pairWith(other *Sketch, call func(theirs *hll.Sketch) (errs.Code, error)) error {
	if other == nil {
		return errNil
	}
	var code errs.Code
	var lost error
	otherLost := other.read(func(theirs *hll.Sketch) { code, lost = call(theirs) })
	if code == errs.Invalid {
		return s.options().mismatch(other.options())
	}
	return cmp.Or(otherLost, lost, errorOf(code))
}

func (s *Sketch) options() SketchOptions { return sketchOptionsOf(s.coreOrEmpty().Options()) }

// Fold returns the sketch that the same keys would have made at another precision. If that is higher
// than its own, the error is [ErrOptions].
func (s *Sketch) Fold(precision int) (*Sketch, error) {
	var folded *hll.Sketch
	var code errs.Code
	lost := s.read(func(core *hll.Sketch) { folded, code = core.Fold(precision) })
	if code == errs.Invalid {
		return nil, badPrecision(precision, s.options().Precision)
	}
	if err := cmp.Or(lost, errorOf(code)); err != nil {
		return nil, err
	}
	return &Sketch{folded}, nil
}

// Clone returns an independent sketch with the same options and keys.
func (s *Sketch) Clone() (*Sketch, error) { return s.Fold(s.options().Precision) }

// Clear removes every key. It needs exclusive use of the sketch, even if that is concurrent.
func (s *Sketch) Clear() {
	if s.core != nil {
		s.write((*hll.Sketch).Clear)
	}
}

// SketchInfo describes a sketch as it is now.
type SketchInfo struct {
	// SketchOptions has the defaults filled in.
	SketchOptions
	// Additions counts the keys that were added, repeats too. A merge sums it.
	Additions uint64
	// Bytes is the memory that the sketch holds.
	Bytes uint64
	// Exact is true while the sketch holds at most 100 keys.
	Exact bool
}

// Info describes the sketch.
func (s *Sketch) Info() SketchInfo {
	var info hll.Info
	s.read(func(core *hll.Sketch) { info = core.Info() })
	return SketchInfo{s.options(), info.Additions, info.Bytes, info.Exact}
}

// Err returns nil, unless the sketch has lost its shared file: see the package's overview.
func (s *Sketch) Err() error { return s.coreOrEmpty().Guard.Err() }

// Close releases a shared file, and returns what [Sketch.Err] would have. Any other sketch needs no
// Close, and stays as it is.
func (s *Sketch) Close() error { return s.coreOrEmpty().Guard.Close() }
