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
	return max(exactLimit, 1<<precision/4)
}

func (s *Sketch) tokenLimit() int { return tokenLimit(s.precision(), s.sparse()) }

func (s *Sketch) shape() *tokenset.Shape { return mem.As[tokenset.Shape](mem.PointerTo(&s.layout)) }

// tokens is a view of those of a sketch that hasTokens. After an insertion, call setTokenCount.
func (s *Sketch) tokens() tokenset.Set {
	shape := *s.shape()
	if s.contents == mem.PointerTo(s) {
		shape.Capacity = tokenset.LeastCapacity
	}
	return tokenset.At(s.contents, s.size, shape)
}

func (s *Sketch) setTokenCount(n int) {
	if n > exactLimit { // No smaller count is cached.
		s.cachedCount |= uint64(min(uint32(n)-s.size, 1))
	}
	s.size = uint32(n)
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

// growTokens moves a sparse sketch's tokens, of which set is the view, into a block for that many.
func (s *Sketch) growTokens(set *tokenset.Set, size int) bool {
	capacity := min(tokenset.CapacityFor(size), s.tokenLimit())
	block, ok := s.allocate(tokenset.Space(capacity))
	if ok {
		set.Move(block.Bytes(), capacity, mem.PointerTo(s))
		s.replaceContents(block)
		*s.shape() = set.Shape()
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
		raiseAllTokens(block.Bytes(), s.tokens().Tokens())
		s.replaceContents(block)
	} else {
		s.raiseTokensInPlace(m)
	}
	s.form, s.size, s.cachedCount = hasRegisters, uint32(m), staleBits
	if s.hasher().HasKernels() {
		s.marks, s.layout = s.marks|servedByEntry, hashing.SecretUpTo8(s.seed)
	}
	return true
}

//go:noinline // to keep the buffer out of its callers' frames
func (s *Sketch) raiseTokensInPlace(m int) {
	var buffer [tokenset.MaxShortList]uint32
	set := s.tokens()
	slots := set.Slots()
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
	o := s.Options()
	l, memory, block := mem.New[liveState](s.allocator, uint64(o.stateSize()))
	if l == nil {
		return false
	}
	l.handleBlock, l.ownBlock = s.handleBlock(), block
	l.bind(&o, memory, true)
	l.recordTokens(s.tokens().Tokens())
	s.useLiveState(l)
	return true
}
