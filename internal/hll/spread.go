package hll

import (
	"math"

	"xtcprob/internal/estimate"
	"xtcprob/internal/fmath"
	"xtcprob/internal/hll/tokenset"
)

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
