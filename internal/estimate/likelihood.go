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
	// After a step of s, relative to the load, Newton's method leaves at most s^2 / 2.
	// So after one of lastStep / sqrt(m), under a hundredth of a standard error is left.
	lastStep = 0.2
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
	a, seenChance, seen, highest := t.sums()
	if seen == 0 {
		return 0
	}
	if a == 0 {
		return math.Inf(1)
	}
	x, enough := float64(seen)*startFactor(a, seenChance), lastStep/math.Sqrt(fmath.Pow2(t.Precision))
	for {
		step := t.newtonStep(x, a, seen, highest)
		x = float64(x * (1 + step))
		if !(math.Abs(step) > enough) {
			return x
		}
	}
}

// sums returns a, the sum of b_k r_k, the sum of b_k, and the highest rank of any register.
func (t *Tally) sums() (a, seenChance float64, seen uint32, highest int) {
	var unseenUnits, seenUnits uint64 // The unit is r_k for the present rank.
	all, last := uint32(1<<t.Precision-t.LeftOut), t.maxRank()
	// A register knows about rank k unless it has seen one above k+2.
	k, upToK := 0, t.Top[0]
	for upToK < all && k < min(last-1, len(t.Top)-3) {
		k++
		upToK += t.Top[k]
		b := t.Seen[k]
		unseenUnits = 2*unseenUnits + uint64(upToK+t.Top[k+1]+t.Top[k+2]-b)
		seenUnits, seen = 2*seenUnits+uint64(b), seen+b
	}
	// The chances of all higher ranks add up to one unit, and only the last rank can still have been seen.
	b, unit := t.Seen[last], fmath.Pow2(-k)
	highest = k
	if b > 0 {
		highest = last
	}
	return float64(float64(unseenUnits+uint64(all-b)) * unit), float64(float64(seenUnits+uint64(b)) * unit), seen + b, highest
}

// startFactor times the sum of b_k is near the root. If all the seen ranks had their mean chance, it
// would be log(1 + z) / c, where z = c / a. The fraction is fitted to the registers of random keys.
func startFactor(a, c float64) float64 {
	z := c / a
	if z < 8 {
		return (6 + z + float64(0.045*z*z)) / (a * (6 + float64(4*z)))
	}
	return fmath.Log1p(z) / c
}

// newtonStep returns the step from x towards the root, as a fraction of x.
func (t *Tally) newtonStep(x, a float64, seen uint32, highest int) float64 {
	sum, slope := 0.0, 0.0
	y := float64(x * t.rankChance(highest))
	odds := expm1(y)
	for k, last := uint(highest), uint(t.maxRank()); k > 0 && seen > 0 && y < certainLoad; k-- {
		b, h := t.Seen[k%64], y/odds
		term := float64(float64(b) * h)
		sum, seen = sum+term, seen-b
		slope += float64(term * (h + (y - 1))) // -y h'(y) = h (h + y - 1)
		if k < last {
			y, odds = y+y, float64(odds*(odds+2)) // e^2y - 1 from e^y - 1
		}
	}
	ax := float64(a * x)
	return (sum - ax) / (slope + ax)
}

// expm1 is quicker than fmath's for the small load of a highest rank, and is right to 2e-7.
func expm1(y float64) float64 {
	if y > 0.5 {
		return fmath.Expm1(y)
	}
	square := float64(y * y)
	low, high := 1.0/2+float64(y*(1.0/6)), 1.0/24+float64(y*(1.0/120))+float64(square*(1.0/720+float64(y*(1.0/5040))))
	return y + float64(square*(low+float64(square*high)))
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
