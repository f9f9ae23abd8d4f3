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

// describeTokens finds how widely the n tokens of the sketch are spread: keys from a narrow range of
// hashes share tokens more often. Unless it is thorough, it reads few tokens, and so misses a range
// that lies among other keys. The order of the tokens does not affect the result.
func (s *Sketch) describeTokens(n int, thorough bool) estimate.Tokens {
	if n <= exactLimit || !thorough && inEveryEighth(s.sparse.Slots()) {
		return estimate.Tokens{Count: n, Share: 1}
	}
	return estimate.Tokens{Count: n, Share: 1 / crowding(&s.sparse)}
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

// crowding says how many times as often as random ones the tokens lie close together. It counts
// the pairs in each of 256 slices of the hashes, and slices those again that hold many tokens.
//
//go:noinline // to keep the counts out of its callers' frames
func crowding(set *tokenset.Set) float64 {
	const mostFull = 32                                  // slices of one depth
	var spans [1 + 2*mostFull]struct{ top, bits uint16 } // of the hashes that start with these bits
	var buffer tokenset.Buffer
	n, pairs := set.Len(), 0.0
	for i, listed := 0, 1; i < listed; i++ {
		span := spans[i]
		shift, top := (24-span.bits)%32, uint32(span.top)<<8
		var counts [256]uint32
		for tokens := set.Tokens(); tokens.More(); {
			for _, token := range tokens.Next(&buffer) {
				if slice := token>>shift - top; slice < 256 {
					counts[slice]++
				}
			}
		}
		// A pair that shares its token is not seen.
		weight := 1 / (fmath.Pow2(-int(span.bits)-8) - estimate.TokenCollision)
		for slice, count := range &counts {
			if span.bits < 16 && int(count) > n/mostFull+16 {
				spans[listed].top, spans[listed].bits = span.top<<8|uint16(slice), span.bits+8
				listed++
			} else {
				pairs += float64(float64(count) * (float64(count) - 1) * weight)
			}
		}
	}
	const byChance = 250 // eleven standard deviations of chi squared
	if ratio := pairs / float64(float64(n)*float64(n-1)); float64((ratio-1)*float64(n)) > byChance {
		return ratio
	}
	return 1
}
