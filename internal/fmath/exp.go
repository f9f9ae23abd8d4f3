package fmath

import "math"

// expSeries is (e^r - 1 - r) / r^2 in powers of r, enough for |r| < 0.347.
var expSeries = [...]float64{
	1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320,
	1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2,
}

// largestExponent is the last x for which e^x is finite.
const largestExponent = 709.782712893384

// Exp returns e^x. It raises no overflow exception, even where the result is infinite.
func Exp(x float64) float64 {
	switch {
	case math.IsNaN(x):
		return x
	case x > largestExponent:
		return math.Inf(1)
	case x < -746:
		return 0
	}
	k, r := splitByLn2(x)
	// Two factors, because 2^k itself may be out of range.
	return float64((1 + expm1NearZero(r)) * Pow2(k/2) * Pow2(k-k/2))
}

// Expm1 returns e^x - 1, accurately even when x is tiny.
func Expm1(x float64) float64 {
	size := math.Abs(x)
	if size < math.Ln2/2 {
		return expm1NearZero(x)
	}
	if !(size < 36) { // one of the two terms all but vanishes
		return Exp(x) - 1
	}
	k, r := splitByLn2(x)
	return float64(Pow2(k)*expm1NearZero(r)) + (Pow2(k) - 1)
}

// splitByLn2 writes x as k ln 2 + r, with r as small as can be.
func splitByLn2(x float64) (k int, r float64) {
	k = int(float64(x*math.Log2E) + math.Copysign(0.5, x))
	return k, float64(x) - float64(float64(k)*ln2High) - float64(float64(k)*ln2Low)
}

func expm1NearZero(r float64) float64 {
	return float64(r) + float64(r*r*polynomial(r, expSeries[:]))
}
