package fmath

import "math"

// atanhSeries is (atanh(s) - s) / s^3 in powers of s^2, enough for |s| < 0.172.
var atanhSeries = [...]float64{
	1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3,
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case !(x > 0):
		return math.NaN()
	case x > math.MaxFloat64:
		return x
	}
	exponent := 0
	if x < 0x1p-1022 { // a subnormal number has no leading one
		x, exponent = x*0x1p54, -54
	}
	bits := math.Float64bits(x)
	exponent += int(bits>>fractionBits) - exponentBias
	fraction := math.Float64frombits(bits&(1<<fractionBits-1) | exponentBias<<fractionBits)
	if fraction > math.Sqrt2 {
		fraction = float64(fraction / 2)
		exponent++
	}
	k := float64(exponent)
	return float64(k*ln2High) + (log1pNearZero(fraction-1) + float64(k*ln2Low))
}

// Log1p returns Log(1+x), accurately even when x is tiny.
func Log1p(x float64) float64 {
	x = float64(x)
	if x > 1/math.Sqrt2-1 && x < math.Sqrt2-1 {
		return log1pNearZero(x)
	}
	sum := 1 + x
	if sum == 0 || sum > math.MaxFloat64 {
		return Log(sum)
	}
	lostInSum := x - (sum - 1)
	return Log(sum) + lostInSum/sum
}

// log1pNearZero uses ln(1+f) = 2 atanh(s), where s = f/(2+f). Writing 2s as
// f - sf keeps the leading term exact.
func log1pNearZero(f float64) float64 {
	s := f / (2 + f)
	tail := float64(2 * s * s * polynomial(s*s, atanhSeries[:]))
	return f - float64(s*(f-tail))
}
