package hll

import (
	"math/bits"

	"xtcprob/internal/estimate"
	"xtcprob/internal/hll/codec"
)

// A token is a hash cut down to 32 bits: its top 26, then the rank of the rest in six. That yields
// the hash's register at any precision, and tells a hundred keys apart 39,999 times in 40,000.

const (
	tokenIndexBits = codec.TokenIndexBits
	tokenRankBits  = codec.TokenRankBits
	tokenRestBits  = 64 - tokenIndexBits

	// exactLimit is the most keys for which every sketch keeps tokens.
	exactLimit = estimate.ExactTokens
)

func tokenOf(hash uint64) uint32 {
	rank := bits.LeadingZeros64(hash<<tokenIndexBits|1<<(tokenIndexBits-1)) + 1
	return uint32(hash>>tokenRestBits<<tokenRankBits) | uint32(rank)
}

func tokenRank(token uint32) uint32 { return token % (1 << tokenRankBits) }

func possibleToken(token uint32) bool {
	return tokenRank(token) >= 1 && tokenRank(token) <= tokenRestBits+1
}

// hashOf returns a hash that has this token.
func hashOf(token uint32) uint64 {
	return uint64(token>>tokenRankBits)<<tokenRestBits | 1<<tokenRestBits>>tokenRank(token)
}

// countCommon counts the tokens that two ascending lists share.
func countCommon(a, b []uint32) (common int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, common = a[1:], b[1:], common+1
		}
	}
	return common
}
