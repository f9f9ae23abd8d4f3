package hll

import (
	"math"

	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/fmath"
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
	token, before := tokenOf(hash), s.sparse.Len()
	if s.sparse.InsertOne(token) {
		s.kept |= uint64(s.sparse.Len() - before)
	} else {
		s.growToRecord(token)
	}
}

//go:noinline // to keep its frame out of the common path
func (s *Sketch) growToRecord(token uint32) bool {
	ok := s.absorbTokens([]uint32{token})
	s.lost = s.lost || !ok
	return ok
}

// recordSparseHashes returns the hashes that are left if the sketch turns dense. It sets code if it
// loses a key.
func (s *Sketch) recordSparseHashes(hashes []uint64, code *errs.Code) []uint64 {
	var buffer [64]uint32
	for len(hashes) > 0 && s.form == tokensOnly {
		tokens := buffer[:min(len(hashes), len(buffer))]
		for i := range tokens {
			tokens[i] = tokenOf(hashes[i])
		}
		done := s.sparse.Insert(tokens)
		if done < len(tokens) {
			if !s.growToRecord(tokens[done]) {
				*code = errs.NoMemory
			}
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
	block, ok := s.allocate(1 << s.precision())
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

// describeTokens counts tokens, and finds how widely they are spread: keys from a narrow range of
// hashes share tokens more often. The order of the tokens does not affect the result.
func describeTokens(tokens tokenset.Cursor) estimate.Tokens {
	description := estimate.Tokens{Count: tokens.Len(), Share: 1}
	if tokens.Len() > exactLimit && !inEveryEighth(tokens.Slots()) {
		description.Share = shareOfHashes(tokens.Slots(), tokens.Len())
	}
	return description
}

// inEveryEighth reports whether each eighth of the hashes has a token. It takes about 22 random ones.
func inEveryEighth(slots []uint32) bool {
	var used uint8
	for _, token := range slots {
		if used |= uint8(min(token, 1)) << (token >> 29); used == math.MaxUint8 {
			return true
		}
	}
	return false
}

// shareOfHashes finds the span of n tokens. That may hold several ranges, so it counts only the
// slices of the span that are in use.
//
//go:noinline // to keep the slices out of its callers' frames
func shareOfHashes(slots []uint32, n int) float64 {
	first, last := uint32(math.MaxUint32), uint32(0)
	for _, token := range slots {
		if token != 0 {
			first, last = min(first, token>>tokenRankBits), max(last, token>>tokenRankBits)
		}
	}
	const tokensPerSlice = 8 // so that one slice in 3,000 is empty by chance
	var used [1024]bool
	span := uint64(last - first + 1)
	slices, usedSlices := min(uint64(n/tokensPerSlice), uint64(len(used)), span), 0
	for _, token := range slots {
		if token == 0 {
			continue
		}
		if slice := &used[uint64(token>>tokenRankBits-first)*slices/span]; !*slice {
			*slice = true
			usedSlices++
		}
	}
	return float64(span) * float64(usedSlices) / float64(slices) * fmath.Pow2(-tokenIndexBits)
}
