package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
)

// Intersection estimates the number of keys that are in both sketches.
func (s *Sketch) Intersection(other *Sketch) (estimate.Interval, errs.Code) {
	if code := s.checkSource(other); code != errs.OK {
		return estimate.Interval{}, code
	}
	if s.lost {
		return estimate.Interval{}, errs.NoMemory
	}
	// A key that arrived between the count of the union and those of the parts would pass for overlap.
	a, code := s.copyIfConcurrent()
	if code != errs.OK {
		return estimate.Interval{}, code
	}
	var common estimate.Interval
	b, code := other.copyIfConcurrent()
	if code == errs.OK {
		common, code = a.intersectionAtRest(b)
		other.releaseCopy(b)
	}
	s.releaseCopy(a)
	return common, code
}

func (s *Sketch) intersectionAtRest(other *Sketch) (estimate.Interval, errs.Code) {
	union, ok, code := s.unionOfTokens(other)
	if code != errs.OK {
		return estimate.Interval{}, code
	}
	if !ok {
		both, code := s.Copy()
		if code != errs.OK {
			return estimate.Interval{}, code
		}
		ok = both.absorb(other)
		union = both.estimate(estimate.Best)
		both.Free()
	}
	if !ok {
		return estimate.Interval{}, errs.NoMemory
	}
	return estimate.Intersection(s.estimate(estimate.Best), other.estimate(estimate.Best), union), errs.OK
}

// unionOfTokens keeps the precision of tokens even where a merged sketch would have too many.
func (s *Sketch) unionOfTokens(other *Sketch) (union estimate.Interval, ok bool, code errs.Code) {
	if s.form == registersOnly || other.form == registersOnly {
		return estimate.Interval{}, false, errs.OK
	}
	var snapA, snapB snapshot
	if code = s.snapshot(&snapA); code == errs.OK {
		code = other.snapshot(&snapB)
	}
	a, _ := snapA.tokens()
	b, _ := snapB.tokens()
	union = estimate.FromTokens(len(a) + len(b) - countCommon(a, b))
	snapA.free()
	snapB.free()
	return union, true, code
}

// copyIfConcurrent returns the sketch in a form that nobody is adding to.
func (s *Sketch) copyIfConcurrent() (*Sketch, errs.Code) {
	if s.mayChange() {
		return s.Copy()
	}
	return s, errs.OK
}

func (s *Sketch) releaseCopy(maybeCopy *Sketch) {
	if maybeCopy != s {
		maybeCopy.Free()
	}
}
