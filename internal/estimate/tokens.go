package estimate

import "xtcprob/internal/fmath"

const (
	// exactTokens or fewer stand for as many keys, in all but 1 of 40,000 sketches.
	exactTokens = 100
	// tokenCollision is the chance that two keys share 26 index bits and a rank.
	tokenCollision = 0x1p-26 / 3
)

// FromTokens returns the number of keys behind n distinct tokens, n <= 65536.
func FromTokens(n int) Interval {
	tokens := float64(n)
	if n <= exactTokens {
		return Interval{tokens, tokens, tokens}
	}
	// The keys hidden behind another's token are a Poisson count, of mean 11 at most.
	hidden := float64(tokens * (tokens - 1) * (tokenCollision / 2))
	value := tokens + hidden
	return Interval{
		Value: value,
		Low:   min(tokens+poissonQuantile(hidden, 0.025), value),
		High:  max(tokens+poissonQuantile(hidden, 0.975), value),
	}
}

// poissonQuantile returns the least count that is not exceeded with the given chance.
func poissonQuantile(mean, chance float64) float64 {
	count := 0.0
	term := fmath.Exp(-mean)
	for sum := term; sum < chance && term > 0; sum += term {
		count++
		term = term * mean / count
	}
	return count
}
