// Package estimate turns what a HyperLogLog sketch has seen into a count of
// distinct keys, with a 95% interval.
//
// Throughout, m is the number of registers, and the load is the number of keys
// per register. Every product that feeds a sum is written float64(x*y), so that
// results are the same on every CPU: see package fmath.
package estimate

import (
	"math/bits"

	"xtcprob/internal/fmath"
)

// The precisions that a Tally may have.
const (
	MinPrecision = 4
	MaxPrecision = 18

	precisions = MaxPrecision - MinPrecision + 1
)

// A Tally is all that the estimators need to know of a sketch's registers.
type Tally struct {
	Precision int
	// Top[u] counts the registers whose highest rank is u; Top[0], the empty ones.
	Top [64]uint32
	// Seen[k] counts the registers known to have seen rank k, as their highest
	// rank or through a spare bit. Seen[0] is ignored.
	Seen [64]uint32
	// LeftOut registers belong to other parts of the sketch, and are in neither count.
	LeftOut int
}

// A Method is a way to read a Tally. The values are those of xtc_hll_method_t.
type Method uint32

const (
	Best        Method = iota // maximum likelihood, the only one to use the spare bits
	Classic                   // Flajolet, Fusy, Gandouet and Meunier, 2007
	PlusPlus                  // Heule, Nunkesser and Hall, 2013
	SuperLogLog               // Durand and Flajolet, 2003
)

// Valid reports whether m is one of the four methods.
func (m Method) Valid() bool { return m <= SuperLogLog }

// Estimate returns the number of distinct keys by a valid method.
func (t *Tally) Estimate(m Method) Interval {
	if t.registers() < 1<<MinPrecision { // The older methods have no constants for so few.
		m = Best
	}
	switch all := uint32(t.registers()); {
	case t.Top[0] == all:
		return Interval{}
	case m == Best:
		return t.best()
	case t.Top[t.maxRank()] == all: // the highest ranks can tell no more
		return Interval{maxCount, maxCount, maxCount}
	case m == Classic:
		return t.classic()
	case m == PlusPlus:
		return t.plusPlus()
	default:
		return t.superLogLog()
	}
}

// registers is m, the number that were tallied.
func (t *Tally) registers() float64 { return float64(1<<t.Precision - t.LeftOut) }

// tablePrecision is the precision whose constants suit the number of registers.
func (t *Tally) tablePrecision() int { return bits.Len(uint(1<<t.Precision-t.LeftOut)) - 1 }

// maxRank is the rank of a hash with no bit set after its register's index.
func (t *Tally) maxRank() int { return 65 - t.Precision }

const (
	// maxCount is the number of hashes, beyond which keys cannot be told apart.
	maxCount = 0x1p64
	// z95 standard errors either way hold 95% of a normal distribution.
	z95 = 1.959964
)

// An Interval is an estimate and the bounds that hold the truth 95% of the
// time: 0 <= Low <= Value <= High <= 2^64.
type Interval struct{ Value, Low, High float64 }

// Bounded reports whether High says anything.
func (i Interval) Bounded() bool { return i.High < maxCount }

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
	if i.Value < leastWithoutTokens/4 { // The keys crowd into a few registers, and any number may hide there.
		i.High = maxCount
	}
	value := CountWithoutTokens(i.Value)
	return Interval{value, max(i.Low, leastWithoutTokens), max(min(i.High+(value-i.Value), maxCount), value)}
}

// CountWithoutTokens is WithoutTokens for the value alone.
func CountWithoutTokens(count float64) float64 { return max(count, leastWithoutTokens) }
