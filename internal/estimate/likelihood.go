package estimate

import (
	"math"

	"xtcprob/internal/fmath"
)

// The maximum-likelihood estimate follows Ertl, "UltraLogLog" (2024). At load x
// a register misses rank k with chance exp(-x r_k), independently of the other
// ranks, where r_k is the chance that a key has that rank. With b_k = Seen[k],
// and a the sum of r_k over all that is known to be unseen, the likeliest x solves
//
//	a x = sum of b_k h(x r_k),  where h(y) = y / (e^y - 1).

const (
	// likelihoodBias over m is the relative excess of the likeliest load.
	likelihoodBias = 0.48
	// Newton's method squares the error, so after a step this small, relative
	// to the load, about 1e-8 is left. The finest sketch errs by 1e-3.
	lastStep = 1e-4
	// A rank with this load is as good as certain, and tells nothing. Going on to
	// twice as much would soon overflow e^y, which a host may trap.
	certainLoad = 256
)

// Count returns the Value of Estimate(Best), without the cost of its bounds.
func (t *Tally) Count() float64 {
	m := t.registers()
	return min(m*t.likeliestLoad()/(1+likelihoodBias/m), maxCount)
}

func (t *Tally) best() Interval {
	count := t.Count()
	if count == 0 { // Only damaged registers can be in use and show no rank.
		return Interval{}
	}
	return around(count, t.likelihoodError(count))
}

// rankChance is r_k. The last two ranks are equally likely.
func (t *Tally) rankChance(k int) float64 { return fmath.Pow2(-min(k, t.maxRank()-1)) }

func (t *Tally) likeliestLoad() float64 {
	var a, seen, seenChance float64
	lowest, highest := 0, 0
	// A register knows about rank k unless it has seen one above k+2.
	knowing := t.Top[0] + t.Top[1] + t.Top[2]
	for k := 1; k <= t.maxRank(); k++ {
		knowing += t.Top[k+2]
		r, b := t.rankChance(k), t.Seen[k]
		a += float64(float64(knowing-b) * r)
		if b != 0 {
			seen += float64(b)
			seenChance += float64(float64(b) * r)
			highest = k
			if lowest == 0 {
				lowest = k
			}
		}
	}
	if seen == 0 {
		return 0
	}
	if a == 0 {
		return math.Inf(1)
	}
	// As h is convex, this start is below the root (Jensen's inequality), and
	// Newton's steps rise to the root without passing it.
	x := seen / seenChance * fmath.Log1p(seenChance/a)
	for {
		step := t.newtonStep(x, a, lowest, highest)
		x = float64(x * (1 + step))
		if !(step > lastStep) {
			return x
		}
	}
}

// newtonStep returns the step from x towards the root, as a share of x.
func (t *Tally) newtonStep(x, a float64, lowest, highest int) float64 {
	sum, slope := 0.0, 0.0
	y := float64(x * t.rankChance(highest))
	grown := fmath.Expm1(y)
	for k := highest; k >= lowest && y < certainLoad; k-- {
		h := y / grown
		term := float64(float64(t.Seen[k]) * h)
		sum += term
		slope += float64(term * (h + y - 1)) // -y h'(y) = h (h + y - 1)
		if k < t.maxRank() {
			y, grown = y+y, float64(grown*(grown+2)) // e^2y - 1 from e^y - 1
		}
	}
	ax := float64(a * x)
	return (sum - ax) / (slope + ax)
}

// likelihoodError returns the relative standard error of Count at n keys, from
// the Fisher information. It rises with the load from 0.50/sqrt(m) to 0.76/sqrt(m).
func (t *Tally) likelihoodError(n float64) float64 {
	m := t.registers()
	information := 0.0
	for k := 1; k <= t.maxRank(); k++ {
		y := float64(n / m * t.rankChance(k))
		known := fmath.Exp(-y / 4) // no rank above k+2 hides this one
		information += known * y * y / fmath.Expm1(y)
	}
	const leastInformation = 1e-100 // A narrow range of saturated registers has none.
	information = max(information, leastInformation)
	// The model lets the number of keys vary as a Poisson count. It does not.
	return math.Sqrt(max(1/(m*information)-1/n, 0))
}
