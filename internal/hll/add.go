package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/hashing"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/hll/tokenset"
	"xtcprob/internal/keys"
)

// Add inserts key. In the direct build on amd64, entries_amd64.s takes most calls first. A call
// that the compiler does not inline would slow the others, so this does the work of Hasher.Key and record.
func (s *Sketch) Add(key string) {
	var hash uint64
	if s.hasher.Plain() {
		hash = hashing.Plain(key)
	} else {
		hash = s.hasher.Key(key).First
	}
	if s.countAdditions(1); s.form == tokensOnly {
		s.recordSparse(hash)
	} else {
		s.recordDense(hash)
	}
}

// AddInteger is Add for an id or the caller's own hash.
func (s *Sketch) AddInteger(id uint64) {
	s.countAdditions(1)
	s.record(s.hasher.ID(id).First)
}

// AddBatch inserts every key of a well-formed column. If a sparse sketch cannot grow for some, it
// takes the others, and the code is NoMemory.
func (s *Sketch) AddBatch(column *keys.Column) (code errs.Code) {
	var cursor keys.Cursor
	var chunk hashing.Chunk
	added := 0
	cursor.Start(column, s.hasher)
	for cursor.Next(&chunk).N > 0 {
		s.recordHashes(chunk.Firsts(), &code)
		added += chunk.Len
	}
	s.countAdditions(uint64(added))
	return code
}

// record adds a hash to a sketch of any form. It does not count the addition.
func (s *Sketch) record(hash uint64) {
	if s.form == tokensOnly {
		s.recordSparse(hash)
	} else {
		s.recordDense(hash)
	}
}

// recordDense stores the token before the register, as readCheckedTokens expects.
func (s *Sketch) recordDense(hash uint64) {
	switch {
	case s.form == registersOnly:
		s.kept |= register.Raise(s.registers, hash)
	case s.concurrent():
		if !s.early.overflowed() {
			s.early.insertAtomic(tokenOf(hash))
		}
		register.RaiseAtomic(s.registers, hash)
	default:
		if !s.early.overflowed() {
			s.recordEarly(tokenOf(hash))
		}
		register.Raise(s.registers, hash)
	}
}

// recordHashes does not count the additions. It sets code if a sparse sketch loses a key.
func (s *Sketch) recordHashes(hashes []uint64, code *errs.Code) {
	if s.form == tokensOnly {
		hashes = s.recordSparseHashes(hashes, code)
	}
	if s.concurrent() {
		for i := 0; i < len(hashes) && !s.early.overflowed(); i++ {
			s.early.insertAtomic(tokenOf(hashes[i]))
		}
		register.RaiseAllAtomic(s.registers, hashes)
		return
	}
	for i := 0; i < len(hashes) && s.form == tokensAndRegisters && !s.early.overflowed(); i++ {
		s.recordEarly(tokenOf(hashes[i]))
	}
	s.kept = staleBits
	register.RaiseAll(s.registers, hashes)
}

func (s *Sketch) recordEarly(token uint32) {
	s.kept = staleBits
	if s.early.insert(token); s.early.overflowed() {
		s.forgetTokens()
	}
}

// forgetTokens leaves a sketch that has registers to rely on them alone.
func (s *Sketch) forgetTokens() {
	if s.mayChange() {
		s.early.overflow()
		return
	}
	s.kept = staleBits
	s.setForm(registersOnly)
}

// A token holds all that a sketch takes from a key. So a caller with very many sketches can collect
// a few tokens for each, and add them together.

// AppendTokens appends the token of each key of a well-formed column. It only reads the sketch.
func (s *Sketch) AppendTokens(tokens []uint32, column *keys.Column) []uint32 {
	var cursor keys.Cursor
	var chunk hashing.Chunk
	cursor.Start(column, s.hasher)
	for cursor.Next(&chunk).N > 0 {
		for _, hash := range chunk.Firsts() {
			tokens = append(tokens, tokenOf(hash))
		}
	}
	return tokens
}

// AddTokens is AddBatch for the keys that had those tokens, in a sketch that hashes alike.
func (s *Sketch) AddTokens(tokens []uint32) (code errs.Code) {
	var buffer [32]uint64
	s.countAdditions(uint64(len(tokens)))
	for len(tokens) > 0 {
		hashes := buffer[:min(len(tokens), len(buffer))]
		for i := range hashes {
			hashes[i] = hashOf(tokens[i])
		}
		tokens = tokens[len(hashes):]
		s.recordHashes(hashes, &code)
	}
	return code
}

// AppendFewTokens appends the sketch's tokens. It reports false if they are more than `most`, or if
// the sketch has registers.
func (s *Sketch) AppendFewTokens(tokens []uint32, most int) ([]uint32, bool) {
	if s.form != tokensOnly || s.lost || s.sparse.Len() > most {
		return tokens, false
	}
	var buffer tokenset.Buffer
	for all := s.sparse.Tokens(); all.More(); {
		tokens = append(tokens, all.Next(&buffer)...)
	}
	return tokens, true
}
