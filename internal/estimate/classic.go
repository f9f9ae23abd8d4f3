package estimate

import (
	"math"

	"xtcprob/internal/fmath"
)

const (
	// Up to this estimated load, empty registers are the better guide.
	maxLinearLoad = 2.5
	// Up to this one, an estimate may have passed the switch only by erring
	// upwards, so its interval takes in that of linear counting.
	nearLinearLoad = 3.0
	// Above this count, the classic method corrects for keys that share a hash.
	largeRange = maxCount / 30
)

func (t *Tally) classic() Interval {
	raw := t.rawEstimate()
	estimate := t.linearIfSmall(harmonicScore, raw)
	if raw > largeRange {
		return estimate.stretchedTo(-maxCount * fmath.Log1p(-min(raw/maxCount, 1)))
	}
	return estimate
}

// rawEstimate is alpha m^2 over the sum of 2^-rank.
func (t *Tally) rawEstimate() float64 {
	return float64(alpha[t.tablePrecision()-MinPrecision]) * t.registers() / t.meanScore(harmonicScore)
}

// linearIfSmall returns a value made from score s, with its interval, unless the
// value is small enough for linear counting to take over.
func (t *Tally) linearIfSmall(s score, value float64) Interval {
	load := value / t.registers()
	if t.Top[0] != 0 && load <= maxLinearLoad {
		return t.linearCounting()
	}
	estimate := t.scoreInterval(s, value).stretchedTo(value)
	if t.Top[0] != 0 && load <= nearLinearLoad {
		linear := t.linearCounting()
		estimate.Low, estimate.High = min(estimate.Low, linear.Low), max(estimate.High, linear.High)
	}
	return estimate
}

// linearCounting estimates from the empty registers alone, of which there must be some.
func (t *Tally) linearCounting() Interval {
	m, empty := t.registers(), float64(t.Top[0])
	oddsOfUse := (m - empty) / empty
	load := fmath.Log1p(oddsOfUse)
	return around(m*load, math.Sqrt((oddsOfUse-load)/m)/load)
}
