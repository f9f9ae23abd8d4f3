package hll

import (
	"xtcprob/internal/hll/register"
	"xtcprob/internal/mem"
)

// Each function here that reports false has run out of memory, and changed nothing.

// tokenLimit is the most tokens that a sketch keeps. Only a sparse one goes past exactLimit, until
// they fill as many bytes as its registers would.
func (o *Options) tokenLimit() int {
	if o.Flags != Sparse {
		return exactLimit
	}
	return max(exactLimit, 1<<o.Precision/4)
}

func (s *Sketch) tokenLimit() int {
	options := s.options()
	return options.tokenLimit()
}

// regrow gives a sparse sketch a new block, with neither list nor registers in it yet.
func (s *Sketch) regrow(block mem.Block) {
	s.grown.Free()
	s.grown, s.list, s.registers = block, nil, nil
}

func (s *Sketch) recordSparse(hash uint64) {
	if token := tokenOf(hash); !s.listInPlace(token) && !s.absorbTokens([]uint32{token}) {
		s.lost = true
	}
}

// listInPlace adds a token to the list, unless the list would have to grow.
func (s *Sketch) listInPlace(token uint32) bool {
	at := placeOf(s.list, token)
	if at < len(s.list) && s.list[at] == token {
		return true
	}
	if len(s.list) == cap(s.list) {
		return false
	}
	s.list = insertAt(s.list, at, token)
	return true
}

// makeDense gives the sketch registers, if it has none.
func (s *Sketch) makeDense() bool {
	if s.form != tokensOnly {
		return true
	}
	block, ok := s.allocate(1 << s.precision)
	if !ok {
		return false
	}
	registers := block.Bytes()
	for _, token := range s.list {
		register.Raise(registers, hashOf(token))
	}
	s.regrow(block)
	s.registers = registers
	s.forgetTokens()
	return true
}

// uniteList replaces the list with its union with tokens, which has the given size.
func (s *Sketch) uniteList(tokens []uint32, size int) bool {
	// Half as much again, so a key costs at most six bytes and growth takes amortised constant time.
	block, ok := s.allocate(4 * min(size+size/2+4, s.tokenLimit()))
	if !ok {
		return false
	}
	union, old := mem.View[uint32](block.Bytes())[:size], s.list
	for i := range union {
		if len(tokens) == 0 || len(old) > 0 && old[0] < tokens[0] {
			union[i], old = old[0], old[1:]
			continue
		}
		if len(old) > 0 && old[0] == tokens[0] {
			old = old[1:]
		}
		union[i], tokens = tokens[0], tokens[1:]
	}
	s.regrow(block)
	s.list = union
	return true
}

// absorbTokens adds ascending tokens to a sketch of any kind.
func (s *Sketch) absorbTokens(tokens []uint32) bool {
	if s.form == tokensOnly {
		if len(tokens) <= min(exactLimit, cap(s.list)-len(s.list)) {
			// Uniting would walk and copy a long list for each small sketch merged into it.
			for _, token := range tokens {
				s.listInPlace(token)
			}
			return true
		}
		size := len(s.list) + len(tokens) - countCommon(s.list, tokens)
		if size <= s.tokenLimit() {
			return size == len(s.list) || s.uniteList(tokens, size)
		}
		if !s.makeDense() {
			return false
		}
	}
	for _, token := range tokens {
		s.recordDense(hashOf(token))
	}
	return true
}
