// Package estimate turns what a HyperLogLog sketch has seen into a count of
// distinct keys, with a 95% interval.
//
// Throughout, m is the number of registers, and the load is the number of keys
// per register. Every product that feeds a sum is written float64(x*y), so that
// results are the same on every CPU: see package fmath.
package estimate

import "math/bits"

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

	// LeftOut registers lie in gaps or are Edges, and are in neither count: see Gap.
	LeftOut, Edges int
	// OnlyEdges means that the ranges are so narrow that their edges had to be counted.
	OnlyEdges bool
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
	estimate := t.estimateTallied(m)
	likeliest := estimate.Value
	if m != Best && t.Top[0] != 0 {
		likeliest = t.countTallied()
	}
	if t.tooManyEmpty(likeliest) {
		estimate.High = maxCount
	}
	if t.LeftOut == 0 {
		return estimate
	}
	return t.intervalWithEdges(estimate)
}

func (t *Tally) estimateTallied(m Method) Interval {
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
