package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/mem"
)

// Nothing here writes to the sketch, so any number of threads may read one.

// tokenCount is the number of tokens, or false if the sketch no longer has them all.
func (s *Sketch) tokenCount() (int, bool) {
	if s.early == nil {
		return len(s.list), s.form == tokensOnly
	}
	return s.early.count(s.form == concurrent)
}

// tokens returns the sketch's tokens, ascending, or false if it no longer has them all.
func (s *Sketch) tokens(buffer *tokenBuffer) ([]uint32, bool) {
	if s.early == nil {
		return s.list, s.form == tokensOnly
	}
	return s.early.sorted(buffer)
}

// readRegisters returns some of the registers from index `from` on: see mem.Stable.
func (s *Sketch) readRegisters(from int, buffer *mem.Snapshot) []byte {
	return mem.View[byte](mem.Stable(mem.View[uint64](s.registers[from:]), s.form == concurrent, buffer))
}

// A snapshot is what a sketch holds, in a form that no other thread can change: its tokens, or
// else its registers.
type snapshot struct {
	registers []byte // nil if it has tokens
	additions uint64

	scratch   mem.Block
	longList  []uint32 // tokens that are too many for shortList
	shortList tokenBuffer
	shortLen  int
}

// snapshot fills in a zero snapshot, which must be freed unless this fails.
func (s *Sketch) snapshot(snap *snapshot) errs.Code {
	snap.additions = s.totalAdditions()
	if s.form == tokensOnly {
		snap.longList = s.list
		return errs.OK
	}
	if tokens, ok := s.tokens(&snap.shortList); ok {
		snap.shortLen = len(tokens)
		return errs.OK
	}
	if s.form != concurrent {
		snap.registers = s.registers
		return errs.OK
	}
	var ok bool
	if snap.scratch, ok = s.allocate(len(s.registers)); !ok {
		return errs.NoMemory
	}
	snap.registers = snap.scratch.Bytes()
	var buffer mem.Snapshot
	for at := 0; at < len(s.registers); {
		at += copy(snap.registers[at:], s.readRegisters(at, &buffer))
	}
	return errs.OK
}

// tokens returns the tokens in ascending order, or false if the snapshot has registers.
func (snap *snapshot) tokens() ([]uint32, bool) {
	if snap.longList != nil {
		return snap.longList, true
	}
	return snap.shortList[:snap.shortLen], snap.registers == nil
}

func (snap *snapshot) free() { snap.scratch.Free() }
