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
