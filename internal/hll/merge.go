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
	if !s.absorb(src, merging) {
		return errs.NoMemory
	}
	return errs.OK
}

func (s *Sketch) checkSource(src *Sketch) errs.Code {
	if src == nil || s.precision() != src.precision() || s.hasher() != src.hasher() {
		return errs.Invalid
	}
	if src.lost() {
		return errs.NoMemory
	}
	return errs.OK
}

// A purpose says whether a dense sketch may run out of memory. The manual promises that a merge does not.
type purpose bool

const merging, copying purpose = false, true

// absorb adds src, whose precision may be higher. It reports false, having changed nothing, if s is
// sparse or a new copy, and cannot grow.
func (s *Sketch) absorb(src *Sketch, why purpose) (ok bool) {
	switch src.form {
	case hasTokens:
		ok = s.absorbAll(src.tokens().Tokens())
	case hasRegisters:
		ok = s.absorbRegisters(src.registers())
	default:
		ok = s.absorbLive(src.live(), why)
	}
	if ok {
		s.countAdditions(src.totalAdditions())
	}
	return ok
}

// absorbTokens adds distinct tokens, which may be in any order. It fails as absorb does.
func (s *Sketch) absorbTokens(tokens []uint32) bool { return s.absorbAll(tokenset.Of(tokens)) }

func (s *Sketch) absorbAll(tokens tokenset.Cursor) bool {
	if s.form == hasLiveState {
		s.live().recordTokens(tokens)
		return true
	}
	if s.form == hasTokens {
		set := s.tokens()
		// Only the tokens that it lacks count, so a sketch's size and form depend on its keys alone.
		added := tokens.Len()
		if added > set.Room() {
			added = set.CountMissing(tokens)
		}
		if size := set.Len() + added; size <= s.tokenLimit() {
			if added > set.Room() && !s.growTokens(&set, size) {
				return false
			}
			if added > 0 {
				set.InsertAll(tokens)
				s.setTokenCount(set.Len())
				if !s.tokensAreInHandle() {
					*s.shape() = set.Shape()
				}
			}
			return true
		}
	}
	if !s.makeRegisters() {
		return false
	}
	s.cachedCount = staleBits
	raiseAllTokens(s.ownRegisters(), tokens)
	return true
}

//go:noinline // to keep the list out of its callers' frames
func (s *Sketch) absorbLive(src *liveState, why purpose) bool {
	var list tokenList
	if !src.readTokens(&list) {
		return s.absorbRegisters(src.array())
	}
	if list.missing == 0 {
		return s.absorbTokens(list.tokens())
	}
	// Only a live state can hold registers that its tokens do not explain. Without one, the registers must do.
	if s.form == hasTokens && !s.sparse() && !s.makeLive() && why == copying {
		return false
	}
	if s.form != hasLiveState {
		return s.absorbRegisters(src.array())
	}
	// The same tokens will be missing here, until their keys are added again.
	s.live().mayLackTokens.Store(true)
	s.live().recordTokens(tokenset.Of(list.tokens()))
	s.mergeArray(src.array())
	return true
}

func (s *Sketch) absorbRegisters(src register.Array) bool {
	if !s.makeRegisters() {
		return false
	}
	if src.MayChange {
		s.mergeArray(src)
	} else {
		s.mergeRegisters(0, src.Registers, src.Precision())
	}
	s.finishRegisters()
	return true
}

//go:noinline // to keep the buffer out of its callers' frames
func (s *Sketch) mergeArray(src register.Array) {
	var buffer mem.ReadBuffer
	for at := 0; at < len(src.Registers); {
		registers := src.Read(at, &buffer)
		s.mergeRegisters(at, registers, src.Precision())
		at += len(registers)
	}
}

// mergeRegisters merges a stretch of another sketch's registers, which starts at index `at`. Both
// ends are multiples of 8, and that sketch's precision is at least ours. Call makeRegisters before
// the first stretch, and finishRegisters after the last.
func (s *Sketch) mergeRegisters(at int, registers []byte, precision int) {
	switch ours, drop := s.registers().Registers, precision-s.precision(); {
	case drop > 0 && s.concurrent():
		register.FoldAtomic(ours, registers, at, drop)
	case drop > 0:
		register.Fold(ours, registers, at, drop)
	case s.concurrent():
		register.MergeAtomic(ours[at:], registers)
	default:
		register.Merge(ours[at:], registers)
	}
}

// finishRegisters notes that the registers took keys for which there are no tokens.
func (s *Sketch) finishRegisters() {
	if s.form == hasLiveState {
		s.live().early.overflow()
	} else {
		s.cachedCount = staleBits
	}
}

// Copy makes an independent sketch with the same options and state.
func (s *Sketch) Copy() (*Sketch, errs.Code) { return s.Fold(s.precision()) }

// Fold makes the sketch that the same adds would have built at a precision no higher than s has.
func (s *Sketch) Fold(precision int) (*Sketch, errs.Code) {
	options := s.Options()
	options.Precision = precision
	if precision > s.precision() || !options.valid() {
		return nil, errs.Invalid
	}
	if s.lost() {
		return nil, errs.NoMemory
	}
	folded, code := New(options)
	if code == errs.OK && !folded.absorb(s, copying) {
		folded.Free()
		return nil, errs.NoMemory
	}
	return folded, code
}
