package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/hll/tokenset"
	"xtcprob/internal/mem"
)

// Nothing here writes to the sketch, so any number of threads may read one. What comes out is
// always something that adds could have made, even if a placed sketch's memory is damaged.

// tokenCount is the number of tokens, or false if the sketch no longer has them all.
func (s *Sketch) tokenCount() (int, bool) {
	switch {
	case s.form == tokensOnly:
		return s.sparse.Len(), true
	case s.form == registersOnly:
		return 0, false
	case !s.mayChange():
		return int(s.early.size), true
	}
	n, _, ok := s.countEarlyTokens()
	return n, ok
}

//go:noinline // to keep the list out of its callers' frames
func (s *Sketch) countEarlyTokens() (n int, exact, ok bool) {
	var list tokenList
	ok = s.readEarlyTokens(&list)
	return list.n, ok && list.standIns == 0, ok
}

// readEarlyTokens lists the distinct tokens of a sketch that has registers, in no order. It reports
// false if the sketch no longer has them all.
func (s *Sketch) readEarlyTokens(list *tokenList) bool {
	switch {
	case s.form == registersOnly:
		return false
	case s.placed:
		return s.readPlacedTokens(list)
	}
	return s.early.collect(list, s.mayChange())
}

func (s *Sketch) array() register.Array {
	return register.Array{Registers: s.registers, MayChange: s.mayChange(), MayBeDamaged: s.placed}
}

// A snapshot is what a sketch holds, in a form that no other thread can change: its tokens, or
// else its registers.
type snapshot struct {
	registers []byte // nil if it has tokens
	additions uint64
	sketch    *Sketch

	scratch   mem.Block
	longList  []uint32 // tokens that are too many for shortList
	shortList tokenList
}

// snapshot fills in a zero snapshot, which must be freed unless this fails.
func (s *Sketch) snapshot(snap *snapshot) errs.Code {
	snap.sketch, snap.additions = s, s.totalAdditions()
	if s.form == tokensOnly {
		return s.sortSparseTokens(snap)
	}
	if s.readEarlyTokens(&snap.shortList) {
		tokenset.SortShortList(snap.shortList.tokens())
		return errs.OK
	}
	if s.mayChange() {
		return s.copyRegisters(snap)
	}
	snap.registers = s.registers
	return errs.OK
}

func (s *Sketch) sortSparseTokens(snap *snapshot) errs.Code {
	if s.sparse.Len() <= tokenset.MaxShortList {
		snap.shortList.n = s.sparse.Len()
		tokenset.SortShortList(s.sparse.List(snap.shortList.tokens()))
		return errs.OK
	}
	var ok bool
	if snap.scratch, ok = s.allocate(s.sparse.SortedSpace()); !ok {
		return errs.NoMemory
	}
	snap.longList = s.sparse.Sorted(snap.scratch.Bytes())
	return errs.OK
}

//go:noinline // to keep the buffer out of its callers' frames
func (s *Sketch) copyRegisters(snap *snapshot) errs.Code {
	var ok bool
	if snap.scratch, ok = s.allocate(len(s.registers)); !ok {
		return errs.NoMemory
	}
	snap.registers = snap.scratch.Bytes()
	var buffer mem.Snapshot
	for at := 0; at < len(s.registers); {
		at += copy(snap.registers[at:], s.array().Read(at, &buffer))
	}
	return errs.OK
}

// tokens returns the tokens in ascending order, or false if the snapshot has registers.
func (snap *snapshot) tokens() ([]uint32, bool) {
	if snap.longList != nil {
		return snap.longList, true
	}
	if snap.registers != nil {
		return nil, false
	}
	return snap.shortList.tokens(), true
}

func (snap *snapshot) free() { snap.scratch.Free() }
