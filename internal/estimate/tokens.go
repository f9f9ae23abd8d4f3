package estimate

import (
	"math"

	"xtcprob/internal/fmath"
)

const (
	// ExactTokens or fewer stand for as many keys, in all but 1 of 40,000 sketches.
	ExactTokens = 100
	// leastWithoutTokens is the fewest keys that make a sketch give up its tokens.
	leastWithoutTokens = ExactTokens + 1
	// TokenCollision is the chance that two keys share 26 index bits and a rank.
	TokenCollision = 0x1p-26 / 3
	// mostHidden is the fraction of keys hidden by collisions up to which their number can be told.
	mostHidden = 0.05
)

// Tokens describes the distinct tokens of a sketch.
type Tokens struct {
	Count int
	// Spread is the part of all hashes in which random keys would lie as close together as these do: 1,
	// unless they were chosen by their hash.
	Spread float64
}

// hidden is the mean number of keys that are hidden behind another's token.
func (t Tokens) hidden() float64 {
	n := float64(t.Count)
	pairs := float64(n * (n - 1) * (TokenCollision / 2))
	if t.Spread == 1 {
		return pairs
	}
	// Crowded keys also collide with hidden ones. This is the next term of the series.
	pairs /= t.Spread
	return float64(pairs * (1 + float64(8.0/7*min(pairs/max(n, 1), 1))))
}

func (t Tokens) tooCrowded() bool { return t.hidden() > mostHidden*float64(t.Count) }

// Estimate returns the number of keys behind the tokens.
func (t Tokens) Estimate() Interval {
	tokens := float64(t.Count)
	if t.Count <= ExactTokens {
		return Interval{tokens, tokens, tokens}
	}
	hidden := t.hidden()
	if t.tooCrowded() {
		return Interval{tokens + hidden, tokens, maxCount}
	}
	low, high := poissonBounds(hidden)
	return Interval{Low: tokens + low, High: tokens + high}.stretchedTo(tokens + hidden)
}

// CommonTokens returns the number of keys in both of two sets that have so many tokens in common.
// Neither its Value nor its High exceeds that of either set.
func CommonTokens(a, b Tokens, common int) Interval {
	tokens := float64(common)
	if a.Count+b.Count-common <= ExactTokens {
		return Interval{tokens, tokens, tokens}
	}
	inA, inB := a.Estimate(), b.Estimate()
	// Shared keys may hide each other, and keys that are not shared may match by chance.
	hidden := min(Tokens{common, min(a.Spread, b.Spread)}.hidden(), a.hidden(), b.hidden())
	chance := float64(float64(a.Count-common) * float64(b.Count-common) * TokenCollision / max(a.Spread, b.Spread))
	bounds := Interval{High: min(inA.High, inB.High)}
	if !a.tooCrowded() && !b.tooCrowded() {
		lowHidden, highHidden := poissonBounds(hidden)
		lowChance, highChance := poissonBounds(chance)
		if min(a.Spread, b.Spread) < 1 { // The crowded keys may be the shared ones, or the others.
			lowHidden, lowChance = 0, 0
			_, highHidden = poissonBounds(min(a.hidden(), b.hidden()))
			_, highChance = poissonBounds(2 * math.Sqrt(a.hidden()*b.hidden()))
		}
		bounds.Low = max(tokens+lowHidden-highChance, 0)
		bounds.High = min(tokens+highHidden-lowChance, bounds.High)
	}
	return bounds.stretchedTo(max(min(tokens+hidden-chance, inA.Value, inB.Value), 0))
}

// poissonBounds returns the counts between which a Poisson count falls at least 95% of the time.
func poissonBounds(mean float64) (low, high float64) {
	const bellCurveFrom = 100
	if mean > bellCurveFrom {
		margin := float64(z95*modelMargin*math.Sqrt(mean)) + 1
		return mean - margin, mean + margin
	}
	return poissonQuantile(mean, 0.025), poissonQuantile(mean, 0.975)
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
