package estimate

import "xtcprob/internal/fmath"

const (
	// maxCount is the number of hashes, beyond which keys cannot be told apart.
	maxCount = 0x1p64
	// z95 standard errors either way hold 95% of a normal distribution.
	z95 = 1.959964
)

// An Interval is an estimate and the bounds that hold the truth 95% of the
// time: 0 <= Low <= Value <= High <= 2^64.
type Interval struct{ Value, Low, High float64 }

// around returns the interval of an unbiased value with the given relative
// standard error.
//
// Errors are factors rather than differences, which matters with few registers.
// The one key added on top is for nearly empty sketches, whose error is a whole
// number of collisions: mostly none, but one too often to leave out.
func around(value, relativeError float64) Interval {
	value = min(value, maxCount)
	const widest = 100 // e^100 spans every count, and its product cannot overflow
	factor := fmath.Exp(min(z95*relativeError, widest))
	return Interval{value, value / factor, min(float64(value*factor)+1, maxCount)}
}

// stretchedTo returns i with another value, and wide enough to hold it.
func (i Interval) stretchedTo(value float64) Interval {
	value = min(value, maxCount)
	return Interval{value, min(i.Low, value), max(i.High, value)}
}

// WithoutTokens raises an estimate from registers to the number of keys that made the sketch give
// up its tokens. The upper bound moves with the value.
func (i Interval) WithoutTokens() Interval {
	value := CountWithoutTokens(i.Value)
	return Interval{value, max(i.Low, leastWithoutTokens), max(i.High+(value-i.Value), value)}
}

// CountWithoutTokens is WithoutTokens for the value alone.
func CountWithoutTokens(count float64) float64 { return max(count, leastWithoutTokens) }
