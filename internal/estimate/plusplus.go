package estimate

import "xtcprob/internal/fmath"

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
