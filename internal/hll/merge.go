package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/hll/tokenset"
	"xtcprob/internal/mem"
)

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
	if src == nil || s.precision() != src.precision() || s.hasher != src.hasher {
		return errs.Invalid
	}
	if src.lost {
		return errs.NoMemory
	}
	return errs.OK
}

// absorb adds src, whose precision may be higher. It reports false, having changed nothing, if s is
// sparse and cannot grow.
func (s *Sketch) absorb(src *Sketch) (ok bool) {
	if src.form == tokensOnly {
		ok = s.absorbSparse(src)
	} else {
		ok = s.absorbDense(src)
	}
	if ok {
		s.countAdditions(src.totalAdditions())
	}
	return ok
}

func (s *Sketch) absorbSparse(src *Sketch) bool {
	if n := src.sparse.Len(); s.form != tokensOnly || s.sparse.Len() > 0 || n == 0 || n > s.tokenLimit() {
		return s.absorbAll(src.sparse.Tokens())
	}
	// An empty sparse sketch takes the table as it is.
	block, ok := s.allocate(int(src.grown.Size()))
	if ok {
		s.forgetCount()
		s.regrow(block)
		s.sparse = src.sparse.Clone(block.Bytes(), s.tokenLimit())
	}
	return ok
}

//go:noinline // to keep the buffer out of its callers' frames
func (s *Sketch) absorbDense(src *Sketch) bool {
	var list tokenList
	hasTokens := src.readEarlyTokens(&list)
	if hasTokens && list.missing == 0 {
		return s.absorbTokens(list.tokens())
	}
	if !s.makeDense() {
		return false
	}
	if hasTokens {
		// The same tokens will be missing here, until their keys are added again.
		s.mayLackTokens.Store(true)
		s.absorbTokens(list.tokens())
	}
	if s.mergeRegistersOf(src); !hasTokens {
		s.forgetTokens()
	}
	return true
}

// absorbTokens adds distinct tokens, which may be in any order. It fails as absorb does.
func (s *Sketch) absorbTokens(tokens []uint32) bool { return s.absorbAll(tokenset.Of(tokens)) }

func (s *Sketch) absorbAll(tokens tokenset.Cursor) bool {
	if s.forgetCount(); s.form == tokensOnly && !s.makeRoom(tokens) {
		return false
	}
	if s.form == tokensOnly {
		s.sparse.InsertAll(tokens)
	} else {
		s.recordTokensDense(tokens)
	}
	return true
}

//go:noinline // to keep the buffer out of its callers' frames
func (s *Sketch) recordTokensDense(tokens tokenset.Cursor) {
	var buffer tokenset.Buffer
	for tokens.More() {
		some := tokens.Next(&buffer)
		for ; len(some) > 0 && s.form != registersOnly; some = some[1:] {
			s.recordDense(hashOf(some[0]))
		}
		raiseTokens(s.registers, some)
	}
}

//go:noinline // to keep the buffer out of its callers' frames
func (s *Sketch) mergeRegistersOf(src *Sketch) {
	var buffer mem.Snapshot
	for at := 0; at < len(src.registers); {
		registers := src.array().Read(at, &buffer)
		s.mergeRegisters(at, registers, src.precision())
		at += len(registers)
	}
}

// mergeRegisters merges a stretch of another sketch's registers, which starts at index `at`. Both
// ends are multiples of 8, and that sketch's precision is at least ours. Call makeDense before the
// first stretch, and forgetTokens after the last.
func (s *Sketch) mergeRegisters(at int, registers []byte, precision int) {
	switch drop := precision - s.precision(); {
	case drop > 0 && s.concurrent():
		register.FoldAtomic(s.registers, registers, at, drop)
	case drop > 0:
		register.Fold(s.registers, registers, at, drop)
	case s.concurrent():
		register.MergeAtomic(s.registers[at:], registers)
	default:
		register.Merge(s.registers[at:], registers)
	}
}

// Copy makes an independent sketch with the same options and state.
func (s *Sketch) Copy() (*Sketch, errs.Code) { return s.Fold(s.precision()) }

// Fold makes the sketch that the same adds would have built at a precision no higher than s has.
func (s *Sketch) Fold(precision int) (*Sketch, errs.Code) {
	options := s.options()
	options.Precision = precision
	if precision > s.precision() || !options.valid() {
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
