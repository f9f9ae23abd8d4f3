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
	for i, j := 0, 0; i < len(a) && j < len(b); {
		// By sign bits, since a branch would be mispredicted half the time.
		difference := int64(a[i]) - int64(b[j])
		stepA, stepB := int(uint64(difference-1)>>63), int(uint64(^difference)>>63)
		i, j, common = i+stepA, j+stepB, common+stepA&stepB
	}
	return common
}

// A tokenList is stack space for the tokens of a small sketch.
type tokenList struct {
	buffer  [earlySlots]uint32
	n       int
	missing int // further tokens that only the registers show: see readCheckedTokens
}

func (l *tokenList) tokens() []uint32 { return l.buffer[:l.n] }
