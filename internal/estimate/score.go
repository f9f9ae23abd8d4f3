package estimate

import (
	"math"

	"xtcprob/internal/fmath"
)

// The older methods all average some score of each register's highest rank. Their
// intervals hold the loads at which that average is plausible, and so are free
// of any bias in the formula by which a method turns it into a count.

// A score is the rank itself, up to a cap. Dropping the ranks above the cap, as
// SuperLogLog does, changes the sum only by a constant.
type score struct{ cap int }

// harmonicScore is 2^-rank instead.
var harmonicScore = score{cap: -1}

func (s score) of(rank int) float64 {
	if s == harmonicScore {
		return fmath.Pow2(-rank)
	}
	return float64(min(rank, s.cap))
}

func (t *Tally) meanScore(s score) float64 {
	sum := 0.0
	for u := range t.maxRank() + 1 {
		sum += float64(float64(t.Top[u]) * s.of(u))
	}
	return float64(sum / t.registers())
}

// scoreInterval returns the interval around the count that best explains the
// mean score, which it reaches by Newton's method from a guess within some percent.
func (t *Tally) scoreInterval(s score, guess float64) Interval {
	const steps, longestStep = 2, 0.5 // the limit is for registers that no load explains
	const flat = 1e-100               // a score with so little slope says nothing of the load
	m, observed := t.registers(), t.meanScore(s)
	load := min(guess, maxCount) / m
	mean, variance, slope := t.expectedScore(s, load)
	for step := 0; step < steps && math.Abs(slope) > flat; step++ {
		load *= fmath.Exp(max(-longestStep, min((observed-mean)/slope, longestStep)))
		mean, variance, slope = t.expectedScore(s, load)
	}
	if math.Abs(slope) <= flat {
		return Interval{min(m*load, maxCount), 0, maxCount}
	}
	// As in likelihoodError, the number of keys is fixed.
	return around(m*load, math.Sqrt(max(variance/(slope*slope)-1/load, 0)/m))
}

// expectedScore returns the mean and variance of a register's score at a load,
// and the slope of the mean against the logarithm of the load.
func (t *Tally) expectedScore(s score, load float64) (mean, variance, slope float64) {
	// A register has no rank above u with chance e^-y, where y = load 2^-u.
	const negligible = 32 // from this y on, rounding errors outweigh the chance
	highest := s.of(t.maxRank())
	y := float64(load * t.rankChance(t.maxRank()))
	above := -fmath.Expm1(-y)
	var offset, square, next float64 // of scores less the highest, which keeps them small
	for u := t.maxRank() - 1; u >= 0 && y < negligible; u-- {
		this := s.of(u) - highest
		change := float64((1 - above) * (this - next))
		offset += change
		square += float64(change * (this + next))
		slope -= float64(change * y)
		y, above, next = y+y, float64(above*(2-above)), this
	}
	return highest + offset, square - float64(offset*offset), slope
}
