package hll

import (
	"xtcprob/internal/hashing"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/hll/tokenset"
	"xtcprob/internal/mem"
)

// This file finds a sketch's tokens or registers, and makes every change of their size or form. Each
// function that reports false has run out of memory, and changed nothing.

// tokenLimit is the most tokens that a sketch keeps. Only a sparse one goes past exactLimit, until
// they fill as many bytes as its registers would.
func tokenLimit(precision int, sparse bool) int {
	if !sparse {
		return exactLimit
	}
	return max(exactLimit, 1<<(precision&31)/4)
}

func (s *Sketch) tokenLimit() int { return tokenLimit(s.precision(), s.sparse()) }

// openTokens points set at the tokens of a sketch that hasTokens. closeTokens must follow any change.
func (s *Sketch) openTokens(set *tokenset.Set) {
	space, capacity := earlySlots*4, exactLimit
	if s.sparse() {
		space, capacity = tokenset.Space(int(s.size)), min(tokenset.Capacity(int(s.size)), s.tokenLimit())
	}
	set.Open(mem.Slice[byte](s.contents, space), int(s.size), capacity, uint32(s.secret))
}

func (s *Sketch) closeTokens(set *tokenset.Set) {
	if !set.IsList() { // A list may lie in these very fields.
		s.cachedCount |= uint64(min(uint32(set.Len())-s.size, 1))
		s.secret = uint64(set.Salt())
	}
	s.size = uint32(set.Len())
}

// tokens returns those of a sketch that hasTokens, in no order.
func (s *Sketch) tokens() tokenset.Cursor {
	var set tokenset.Set
	s.openTokens(&set)
	return set.Tokens()
}

// ownRegisters returns those of a sketch that hasRegisters.
func (s *Sketch) ownRegisters() []byte { return mem.Slice[byte](s.contents, int(s.size)) }

// registers returns those of a sketch that hasRegisters or hasLiveState.
func (s *Sketch) registers() register.Array {
	if s.form == hasLiveState {
		return s.live().array()
	}
	return register.Array{Registers: s.ownRegisters()}
}

// growTokens moves the open set of a sparse sketch into a block for that many tokens, which it must then get.
func (s *Sketch) growTokens(set *tokenset.Set, size int) bool {
	block, ok := s.allocate(tokenset.Space(size))
	if ok {
		set.Move(block.Bytes(), min(tokenset.Capacity(size), s.tokenLimit()))
		s.replaceContents(block)
	}
	return ok
}

func (s *Sketch) replaceContents(block mem.Block) {
	s.contentsBlock().Free()
	s.contents, s.cachedCount = mem.PointerTo(&block.Bytes()[0]), staleBits
}

// makeRegisters turns the tokens of a sketch that hasTokens into registers, and leaves any other alone.
func (s *Sketch) makeRegisters() bool {
	if s.form != hasTokens {
		return true
	}
	m := 1 << s.precision()
	if s.sparse() {
		block, ok := s.allocate(m)
		if !ok {
			return false
		}
		raiseAllTokens(block.Bytes(), s.tokens())
		s.replaceContents(block)
	} else {
		s.raiseTokensInPlace(m)
	}
	s.form, s.size, s.cachedCount = hasRegisters, uint32(m), staleBits
	if s.hasher().HasKernels() {
		s.marks, s.secret = s.marks|servedByEntry, hashing.SecretUpTo8(s.seed)
	}
	return true
}

//go:noinline // to keep the buffer out of its callers' frames
func (s *Sketch) raiseTokensInPlace(m int) {
	var buffer [earlySlots]uint32
	slots := mem.Slice[uint32](s.contents, earlySlots)
	tokens := tokenset.Compact(buffer[:], slots)
	clear(slots)
	raiseTokens(mem.Slice[byte](s.contents, m), tokens)
}

//go:noinline // to keep the buffer out of its callers' frames
func raiseAllTokens(registers []byte, tokens tokenset.Cursor) {
	var buffer tokenset.Buffer
	for tokens.More() {
		raiseTokens(registers, tokens.Next(&buffer))
	}
}

func raiseTokens(registers []byte, tokens []uint32) {
	for _, token := range tokens {
		register.Raise(registers, hashOf(token))
	}
}

// makeLive places a dense sketch that hasTokens in a block of its own, so that it can hold registers
// beside them. Only a merge from a placed sketch that has lost tokens needs that.
func (s *Sketch) makeLive() bool {
	o := s.options()
	l, memory, block := mem.New[liveState](s.allocator, uint64(o.stateSize()))
	if l == nil {
		return false
	}
	l.handleBlock, l.ownBlock = s.handleBlock(), block
	l.bind(&o, memory, true)
	l.recordTokens(s.tokens())
	s.useLiveState(l)
	return true
}
