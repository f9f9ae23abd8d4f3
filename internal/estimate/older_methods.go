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

const (
	// The raw estimate's bias is tabulated at biasPoints loads, up to maxBiasLoad.
	maxBiasLoad = 5.0
	biasPoints  = 200
	biasStep    = maxBiasLoad / biasPoints
	neighbours  = 6
)

// linearThreshold is the count up to which HyperLogLog++ prefers linear counting,
// for each precision. The figures are its authors', and part of the method.
var linearThreshold = [precisions]float32{
	10, 20, 40, 80, 220, 400, 900, 1800, 3100, 6500, 11500, 20000, 50000, 120000, 350000,
}

func (t *Tally) plusPlus() Interval {
	if t.Top[0] != 0 {
		p := t.tablePrecision()
		threshold := float64(linearThreshold[p-MinPrecision]) * t.registers() / fmath.Pow2(p)
		if linear := t.linearCounting(); linear.Value <= threshold {
			return linear
		}
	}
	m, value := t.registers(), t.rawEstimate()
	if value <= maxBiasLoad*m {
		value = m * unbiasedLoad(value/m, &meanRawLoad[t.tablePrecision()-MinPrecision])
	}
	return t.scoreInterval(harmonicScore, value).stretchedTo(value)
}

// unbiasedLoad returns a raw estimate of the load less its bias, which it reads
// off the straight line that best fits the nearest tabulated points. Their plain
// mean would move in steps, as large as the standard error of a fine sketch.
func unbiasedLoad(raw float64, means *[biasPoints]float32) float64 {
	raw = float64(raw)
	first := 0
	for first+neighbours < biasPoints && raw-float64(means[first]) > float64(means[first+neighbours])-raw {
		first++
	}
	var sumD, sumDD, sumBias, sumDBias float64
	for i := first; i < first+neighbours; i++ {
		d := float64(means[i]) - raw
		bias := float64(means[i]) - float64(float64(i+1)*biasStep)
		sumD += d
		sumDD += float64(d * d)
		sumBias += bias
		sumDBias += float64(d * bias)
	}
	return raw - (float64(sumDD*sumBias)-float64(sumD*sumDBias))/(float64(neighbours*sumDD)-float64(sumD*sumD))
}

const (
	// keptFraction of the registers, those with the lowest ranks, make the estimate.
	keptFraction = 0.7
	// The estimate has a bias of about 1% that repeats with each doubling of the
	// load. Below this precision it is lost in the noise, and is left in.
	minCorrectedPrecision = 10
	phases                = 128
)

func (t *Tally) superLogLog() Interval {
	mean, highestKept := t.trimmedMeanRank()
	scale := float64(superLogLogScale[t.tablePrecision()-MinPrecision])
	value := scale * t.registers() * fmath.Exp(mean*math.Ln2)
	if t.tablePrecision() >= minCorrectedPrecision {
		value *= periodicCorrectionAt(mean)
	}
	return t.linearIfSmall(score{cap: highestKept}, value)
}

func (t *Tally) trimmedMeanRank() (mean float64, highestKept int) {
	kept := int(keptFraction * t.registers())
	sum := 0
	for u, wanted := 0, kept; wanted > 0 && u < len(t.Top); u++ {
		taken := min(int(t.Top[u]), wanted)
		sum += taken * u
		wanted -= taken
		highestKept = u
	}
	return float64(sum) / float64(kept), highestKept
}

func periodicCorrectionAt(meanRank float64) float64 {
	position := float64(meanRank * phases)
	whole := uint(position)
	before, after := float64(periodicCorrection[whole%phases]), float64(periodicCorrection[whole%phases+1])
	return before + float64((after-before)*(position-float64(whole)))
}
