// Package fmath holds the few real functions that size and read the sketches,
// with results that are the same, bit for bit, on every CPU.
//
// Package math promises no such thing: its assembly differs by CPU, and the
// compiler may fuse a multiplication with an addition. A conversion forbids
// the fusing, which is why products are written float64(x*y), here and in the
// callers.
package fmath

import "math"

const (
	fractionBits = 52
	exponentBias = 1023

	// ln 2 in two parts. The first is short enough to multiply any exponent exactly.
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// Pow2 returns 2^k, for k from -1022 to 1023.
func Pow2(k int) float64 {
	return math.Float64frombits(uint64(k+exponentBias) << fractionBits)
}

// RoundToCount returns the whole number nearest to x, halves going up. It
// saturates at both ends of the range, and takes NaN for 0.
func RoundToCount(x float64) uint64 {
	if !(x > 0) {
		return 0
	}
	if x >= 0x1p64 {
		return math.MaxUint64
	}
	whole := uint64(x)
	if float64(x)-float64(whole) >= 0.5 {
		whole++
	}
	return whole
}

// polynomial evaluates at x the coefficients, given from the highest power down.
func polynomial(x float64, coefficients []float64) float64 {
	sum := 0.0
	for _, c := range coefficients {
		sum = float64(sum*x) + c
	}
	return sum
}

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
