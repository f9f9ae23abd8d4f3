package main

import "math"

// The sum of the lowest `kept` ranks is the sum, over every u, of how far the
// number of registers with no rank above u falls short of `kept`.

// superLogLogScale returns the c that makes c 2^mean an unbiased load, on
// average over a doubling. The mean rank is taken to be normal.
func superLogLogScale(m float64) float64 {
	kept := math.Floor(keptFraction * m)
	sum := 0.0
	for _, x := range oneDoubling() {
		mean := 0.0
		for u := range lastRank {
			mean += meanShortfall(kept, m, atMost(u, x)) / kept
		}
		variance := cappedRankVariance(x) * m / (kept * kept)
		sum += math.Exp2(mean+variance*math.Ln2/2) / x
	}
	return phases / sum
}

// periodicCorrection returns the factor that makes a scaled 2^mean the true load,
// given endless registers and a mean rank with this fraction.
func periodicCorrection(fraction float64) float64 {
	inverseScale := 0.0
	for _, x := range oneDoubling() {
		inverseScale += math.Exp2(trimmedMean(x)) / x / phases
	}
	mean := highLoadLog + fraction
	x := math.Exp2(mean)
	for range 30 { // the mean is nearly log2 x, so each pass gains a digit
		x *= math.Exp2(mean - trimmedMean(x))
	}
	return x / math.Exp2(mean) * inverseScale
}

// oneDoubling returns high loads, evenly spread in their logarithm.
func oneDoubling() (loads [phases]float64) {
	for i := range loads {
		loads[i] = math.Exp2(highLoadLog + float64(i)/phases)
	}
	return loads
}

// trimmedMean returns the mean of the kept ranks of endless registers at load x.
func trimmedMean(x float64) float64 {
	sum := 0.0
	for u := 0; atMost(u, x) < keptFraction; u++ {
		sum += keptFraction - atMost(u, x)
	}
	return sum / keptFraction
}

// cappedRankVariance returns the variance of a rank capped at the highest one
// kept, which is what each register adds to the variance of the trimmed sum.
func cappedRankVariance(x float64) float64 {
	var mean, square float64
	for u := 0; atMost(u, x) < keptFraction; u++ {
		above := 1 - atMost(u, x)
		mean += above
		square += above * float64(2*u+1)
	}
	return square - mean*mean
}

// meanShortfall returns the mean of max(0, kept - C), for a binomial count C.
func meanShortfall(kept, trials, chance float64) float64 {
	mean := trials * chance
	reach := 8*math.Sqrt(mean*(1-chance)) + 8
	if mean+reach < kept {
		return kept - mean
	}
	sum := 0.0
	for c := max(math.Floor(mean-reach), 0); c < kept; c++ {
		ways := logFactorial(trials) - logFactorial(c) - logFactorial(trials-c)
		sum += (kept - c) * math.Exp(ways+c*math.Log(chance)+(trials-c)*math.Log1p(-chance))
	}
	return sum
}

func logFactorial(n float64) float64 {
	log, _ := math.Lgamma(n + 1)
	return log
}
