package hll

import "xtcprob/internal/errs"

// Fold makes the sketch that the same adds would have built at a precision no higher than s has.
func (s *Sketch) Fold(precision int) (*Sketch, errs.Code) {
	options := s.options()
	options.Precision = precision
	if precision > s.precision || !options.valid() {
		return nil, errs.Invalid
	}
	if s.lost {
		return nil, errs.NoMemory
	}
	folded, code := New(options)
	if code == errs.OK && !folded.absorb(s) {
		folded.Free()
		return nil, errs.NoMemory
	}
	return folded, code
}
