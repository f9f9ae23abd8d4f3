package hll

import (
	"math"

	"xtcprob/internal/estimate"
	"xtcprob/internal/fmath"
	"xtcprob/internal/hll/tokenset"
)

// describeTokens finds how widely the n tokens of the sketch are spread: keys from a narrow range of
// hashes share tokens more often. Unless it is thorough, it reads few tokens, and so misses a range
// that lies among other keys. The order of the tokens does not affect the result.
func (s *Sketch) describeTokens(n int, thorough bool) estimate.Tokens {
	described := estimate.Tokens{Count: n, Spread: 1}
	if n > exactLimit {
		set := s.tokens()
		if thorough || !inEveryEighth(set.Slots()) {
			described.Spread = 1 / crowding(&set)
		}
	}
	return described
}

// inEveryEighth reports whether each eighth of the hashes has a token. It takes about 22 random ones.
func inEveryEighth(slots []uint32) bool {
	var used uint8
	for _, token := range slots {
		used |= uint8(min(token, 1)) << (token >> 29)
		if used == math.MaxUint8 {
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
