package main

import "math"

// alpha returns the factor that makes the harmonic mean of 2^rank unbiased.
func alpha(m float64) float64 {
	const x = 1 << highLoadLog
	return x / meanHarmonic(m, x)
}

// meanRawLoads returns the mean of the raw estimate over m, at evenly spaced loads.
func meanRawLoads(m float64) []float64 {
	const step = maxBiasLoad / biasPoints
	var harmonic [biasPoints + 2]float64
	for i := range harmonic {
		harmonic[i] = meanHarmonic(m, float64(i)*step)
	}
	scale := alpha(m)
	loads := make([]float64, biasPoints)
	for i := range loads {
		// The model lets the number of keys vary as a Poisson count. Taking that
		// variance out again changes the mean in proportion to its curvature.
		curvature := (harmonic[i] - 2*harmonic[i+1] + harmonic[i+2]) / (step * step)
		loads[i] = scale * (harmonic[i+1] - curvature*float64(i+1)*step/(2*m))
	}
	return loads
}

// meanHarmonic returns the mean of m/Z at load x, where Z sums 2^-rank over m
// registers. As 1/Z is the integral of exp(-tZ) over t > 0, and the registers are
// independent, it is one integral of a register's own mean to the power m.
func meanHarmonic(m, x float64) float64 {
	var chance [lastRank + 1]float64
	for u := range chance {
		chance[u] = atMost(u, x) - atMost(u-1, x)
	}
	// Over ln t the integrand is smooth and dies at both ends, so even steps are accurate.
	const step = 0.25
	integral := 0.0
	for logT := -20.0; logT < 10; logT += step {
		t := math.Exp(logT)
		belowOne := 0.0
		for u, c := range chance {
			belowOne += c * math.Expm1(-math.Ldexp(t/m, -u))
		}
		integral += step * t * math.Exp(m*math.Log1p(max(belowOne, -1)))
	}
	return integral
}
