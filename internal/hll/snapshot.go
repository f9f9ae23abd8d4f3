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

// countTokens returns the number of tokens, missing ones too, or false if the registers must be
// counted. Only if they are complete can the tokens stand for the registers.
func (s *Sketch) countTokens() (n int, complete, ok bool) {
	switch s.form {
	case hasTokens:
		return int(s.size), true, true
	case hasRegisters:
		return 0, false, false
	}
	return s.live().countTokens()
}

//go:noinline // to keep the list out of its callers' frames
func (l *liveState) countTokens() (n int, complete, ok bool) {
	var list tokenList
	ok = l.readTokens(&list)
	return list.n + list.missing, ok && list.missing == 0, ok
}

// readTokens lists the distinct tokens, in no order. It reports false if the state has given them up.
func (l *liveState) readTokens(list *tokenList) bool {
	if l.mayLackTokens.Load() {
		return l.readCheckedTokens(list)
	}
	return l.early.collect(list)
}

// readCheckedTokens serves a state whose tokens may be older or newer than its registers, as after a
// power cut. The registers decide. A token that they lack is left out, and a rank that no token
// explains counts as a missing token.
//
//go:noinline // to keep the list out of its callers' frames
func (l *liveState) readCheckedTokens(list *tokenList) (ok bool) {
	var found tokenList
	// An add stores its token before its register. So a rank that came during the scan has its token
	// by now, and only one that a second look does not explain is missing.
	for before := -1; l.early.collect(&found); before = found.n {
		if found.n <= before {
			return ok
		}
		tokenset.SortShortList(found.tokens())
		ok = l.matchRegisters(found.tokens(), list)
		if list.missing == 0 {
			return ok
		}
	}
	return false
}

// matchRegisters lists those of the ascending tokens that the registers hold, and counts the missing.
func (l *liveState) matchRegisters(tokens []uint32, list *tokenList) bool {
	list.n, list.missing = 0, 0
	words := mem.View[uint64](l.registers)
	for i := 0; i < len(words) && list.n+list.missing <= exactLimit; i++ {
		word := [1]uint64{atomic.LoadUint64(&words[i])}
		if word[0] == 0 {
			continue
		}
		register.ClearImpossible(word[:], l.precision())
		for j, value := range mem.View[byte](word[:]) {
			if value != 0 {
				tokens = l.matchRegister(uint64(8*i+j), value, tokens, list)
			}
		}
	}
	// In registers that are more crowded, one rank stands for several keys.
	return list.n+list.missing <= exactLimit && list.missing <= len(l.registers)/4
}

// matchRegister does so for one register, and returns the tokens of later ones.
func (l *liveState) matchRegister(index uint64, value byte, tokens []uint32, list *tokenList) []uint32 {
	explained, previous := byte(0), uint32(0)
	for ; len(tokens) > 0 && hashOf(tokens[0])>>(64-l.precision()) <= index; tokens = tokens[1:] {
		token := tokens[0]
		at, alone := register.Split(hashOf(token), uint64(len(l.registers)))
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

func (l *liveState) precision() int { return l.array().Precision() }

func (l *liveState) array() register.Array {
	return register.Array{Registers: l.registers, MayChange: true, MayBeDamaged: l.placed}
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
	switch {
	case s.form == hasTokens:
		return s.sortTokens(snap)
	case s.form == hasRegisters:
		snap.registers = s.ownRegisters()
	case s.live().readTokens(&snap.shortList) && snap.shortList.missing == 0:
		tokenset.SortShortList(snap.shortList.tokens())
	default:
		return s.copyRegisters(snap)
	}
	return errs.OK
}

func (s *Sketch) sortTokens(snap *snapshot) errs.Code {
	set := s.tokens()
	if set.Len() <= tokenset.MaxShortList {
		snap.shortList.n = set.Len()
		tokenset.SortShortList(set.List(snap.shortList.tokens()))
		return errs.OK
	}
	scratch, ok := s.allocate(set.SortedSpace())
	if !ok {
		return errs.NoMemory
	}
	snap.scratch, snap.longList = scratch, set.Sorted(scratch.Bytes())
	return errs.OK
}

//go:noinline // to keep the buffer out of its callers' frames
func (s *Sketch) copyRegisters(snap *snapshot) errs.Code {
	scratch, ok := s.allocate(1 << s.precision())
	if !ok {
		return errs.NoMemory
	}
	snap.scratch, snap.registers = scratch, scratch.Bytes()
	var buffer mem.ReadBuffer
	for at := 0; at < len(snap.registers); {
		at += copy(snap.registers[at:], s.registers().Read(at, &buffer))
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
