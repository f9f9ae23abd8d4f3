package hll

import (
	"math/bits"

	"xtcprob/internal/errs"
)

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

// foldRegisters merges src, whose first index is `from`, into registers with `drop` fewer index
// bits. The dropped bits become the start of the run of zeros that gives the rank.
func foldRegisters(dst, src []byte, from, drop int) {
	for i, register := range src {
		if register == 0 {
			continue
		}
		index := uint(from + i)
		if dropped := index % (1 << drop); dropped == 0 {
			register += byte(4 * drop)
		} else {
			register = byte(4 * (drop - bits.Len(dropped) + 1 + levelOffset))
		}
		dst[index>>drop] = merged(dst[index>>drop], register)
	}
}
