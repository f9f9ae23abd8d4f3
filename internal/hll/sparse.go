package hll

import (
	"xtcprob/internal/hll/register"
	"xtcprob/internal/hll/tokenset"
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

// regrow gives a sparse sketch a new block, with neither tokens nor registers in it yet.
func (s *Sketch) regrow(block mem.Block) {
	s.grown.Free()
	s.grown, s.sparse, s.registers = block, tokenset.Set{}, nil
}

func (s *Sketch) recordSparse(hash uint64) {
	if token := tokenOf(hash); !s.sparse.InsertOne(token) {
		s.growToRecord(token)
	}
}

//go:noinline // to keep its frame out of the common path
func (s *Sketch) growToRecord(token uint32) {
	if !s.absorbTokens([]uint32{token}) {
		s.lost = true
	}
}

// recordSparseHashes returns the hashes that are left if the sketch turns dense.
func (s *Sketch) recordSparseHashes(hashes []uint64) []uint64 {
	var buffer [64]uint32
	for len(hashes) > 0 && s.form == tokensOnly {
		tokens := buffer[:min(len(hashes), len(buffer))]
		for i := range tokens {
			tokens[i] = tokenOf(hashes[i])
		}
		done := s.sparse.Insert(tokens)
		if done < len(tokens) {
			s.growToRecord(tokens[done])
			done++
		}
		hashes = hashes[done:]
	}
	return hashes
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
	var buffer tokenset.Buffer
	for tokens := s.sparse.Tokens(); tokens.More(); {
		raiseTokens(block.Bytes(), tokens.Next(&buffer))
	}
	s.regrow(block)
	s.registers = block.Bytes()
	s.forgetTokens()
	return true
}

func raiseTokens(registers []byte, tokens []uint32) {
	for _, token := range tokens {
		register.Raise(registers, hashOf(token))
	}
}

// makeRoom lets a sparse sketch take all the tokens, by growing its set or by turning dense. Only
// the tokens that it lacks count, so its size and form depend on its keys alone.
func (s *Sketch) makeRoom(tokens tokenset.Cursor) bool {
	if tokens.Len() <= s.sparse.Room() {
		return true
	}
	missing := s.sparse.CountMissing(tokens)
	if missing <= s.sparse.Room() {
		return true
	}
	size := s.sparse.Len() + missing
	if size > s.tokenLimit() {
		return s.makeDense()
	}
	block, ok := s.allocate(tokenset.Space(size))
	if !ok {
		return false
	}
	s.sparse.Move(block.Bytes(), s.tokenLimit())
	s.grown.Free()
	s.grown = block
	return true
}
