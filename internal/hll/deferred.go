package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/hashing"
	"xtcprob/internal/hll/tokenset"
	"xtcprob/internal/keys"
)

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
		if s.form == tokensOnly {
			hashes = s.recordSparseHashes(hashes, &code)
		}
		s.recordDenseHashes(hashes)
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
