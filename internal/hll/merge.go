package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/mem"
)

// Copy makes an independent sketch with the same options and state.
func (s *Sketch) Copy() (*Sketch, errs.Code) { return s.Fold(s.precision) }

// Merge adds the keys of src.
func (s *Sketch) Merge(src *Sketch) errs.Code {
	if code := s.checkSource(src); code != errs.OK || src == s {
		return code
	}
	if !s.absorb(src) {
		return errs.NoMemory
	}
	return errs.OK
}

func (s *Sketch) checkSource(src *Sketch) errs.Code {
	if src == nil || s.precision != src.precision || s.hasher != src.hasher {
		return errs.Invalid
	}
	if src.lost {
		return errs.NoMemory
	}
	return errs.OK
}

// absorb adds src, whose precision may be higher. It reports false, having changed nothing, if s is
// sparse and cannot grow.
func (s *Sketch) absorb(src *Sketch) bool {
	var buffer tokenBuffer
	if tokens, ok := src.tokens(&buffer); ok {
		if !s.recordTokens(tokens) {
			return false
		}
	} else {
		if !s.makeDense() {
			return false
		}
		s.absorbRegisters(src)
		s.forgetTokens()
	}
	s.countAdditions(src.totalAdditions())
	return true
}

func (s *Sketch) absorbRegisters(src *Sketch) {
	var buffer mem.Snapshot
	for at := 0; at < len(src.registers); {
		registers := src.read(at, &buffer)
		if s.precision < src.precision {
			register.Fold(s.registers, registers, at, src.precision-s.precision)
		} else {
			s.mergeAt(at, registers)
		}
		at += len(registers)
	}
}

func (s *Sketch) mergeAt(at int, registers []byte) {
	if s.flags == Concurrent {
		register.MergeAtomic(s.registers[at:], registers)
	} else {
		register.Merge(s.registers[at:], registers)
	}
}
