package hll

import (
	"math/bits"
	"sync/atomic"

	"xtcprob/internal/errs"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/hll/tokenset"
	"xtcprob/internal/mem"
)

// Nothing here writes to the sketch, so any number of threads may read one. What comes out is
// always something that adds could have made, even if a placed sketch's memory is damaged.

// tokenCount is the number of tokens, missing ones too, or false if the registers must be counted.
func (s *Sketch) tokenCount() (int, bool) {
	n, _, ok := s.countTokens()
	return n, ok
}

// countTokens also says whether none is missing. Only then can the tokens stand for the registers.
func (s *Sketch) countTokens() (n int, complete, ok bool) {
	switch {
	case s.form == tokensOnly:
		return s.sparse.Len(), true, true
	case s.form == registersOnly:
		return 0, false, false
	case !s.mayChange() && !s.mayLackTokens.Load():
		return int(s.early.size), true, true
	}
	return s.countEarlyTokens()
}

//go:noinline // to keep the list out of its callers' frames
func (s *Sketch) countEarlyTokens() (n int, complete, ok bool) {
	var list tokenList
	ok = s.readEarlyTokens(&list)
	return list.n + list.missing, ok && list.missing == 0, ok
}

// readEarlyTokens lists the distinct tokens of a sketch that has registers, in no order. It reports
// false if the sketch has given them up.
func (s *Sketch) readEarlyTokens(list *tokenList) bool {
	switch {
	case s.form == registersOnly:
		return false
	case s.mayLackTokens.Load():
		return s.readCheckedTokens(list)
	}
	return s.early.collect(list, s.mayChange())
}

// readCheckedTokens serves a state whose tokens may be older or newer than its registers, as after a
// power cut. The registers decide. A token that they lack is left out, and a rank that no token
// explains counts as a missing token.
//
//go:noinline // to keep the list out of its callers' frames
func (s *Sketch) readCheckedTokens(list *tokenList) (ok bool) {
	var found tokenList
	// An add stores its token before its register. So a rank that came during the scan has its token
	// by now, and only one that a second look does not explain is missing.
	for before := -1; s.early.collect(&found, true); before = found.n {
		if found.n <= before {
			return ok
		}
		tokenset.SortShortList(found.tokens())
		if ok = s.matchRegisters(found.tokens(), list); list.missing == 0 {
			return ok
		}
	}
	return false
}

// matchRegisters lists those of the ascending tokens that the registers hold, and counts the missing.
func (s *Sketch) matchRegisters(tokens []uint32, list *tokenList) bool {
	list.n, list.missing = 0, 0
	words := mem.View[uint64](s.registers)
	for i := 0; i < len(words) && list.n+list.missing <= exactLimit; i++ {
		word := [1]uint64{atomic.LoadUint64(&words[i])}
		if word[0] == 0 {
			continue
		}
		register.ClearImpossible(word[:], s.precision())
		for j, value := range mem.View[byte](word[:]) {
			if value != 0 {
				tokens = s.matchRegister(uint64(8*i+j), value, tokens, list)
			}
		}
	}
	// In registers that are more crowded, one rank stands for several keys.
	return list.n+list.missing <= exactLimit && list.missing <= len(s.registers)/4
}

// matchRegister does so for one register, and returns the tokens of later ones.
func (s *Sketch) matchRegister(index uint64, value byte, tokens []uint32, list *tokenList) []uint32 {
	explained, previous := byte(0), uint32(0)
	for ; len(tokens) > 0 && hashOf(tokens[0])>>(64-s.precision()) <= index; tokens = tokens[1:] {
		token := tokens[0]
		at, alone := register.Split(hashOf(token), uint64(len(s.registers)))
		if at == index && possibleToken(token) && token != previous && register.Merged(value, byte(alone)) == value {
			explained, previous = register.Merged(explained, byte(alone)), token
			list.buffer[list.n] = token
			list.n++
		}
	}
	// Three bits stand for a register's highest rank and the two below it.
	ranks, explainedRanks := 4|value%4, (4|explained%4)>>(value/4-explained/4)
	list.missing += bits.OnesCount8(ranks &^ explainedRanks)
	return tokens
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
	if s.readEarlyTokens(&snap.shortList) && snap.shortList.missing == 0 {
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
