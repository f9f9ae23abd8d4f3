package simulate

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"xtcprob/internal/estimate"
)

// A Pair is two sets of A and B keys, Shared of which are in both.
type Pair struct {
	Precision    int
	A, B, Shared float64
	// AHasTokens means that A knows every cell, and its own size. B has only registers.
	AHasTokens bool
}

// Pairs returns sets of equal and very unequal sizes, from nearly empty registers to full ones.
func Pairs(precision int) (all []Pair) {
	m := math.Ldexp(1, precision)
	for _, sizes := range [][2]float64{{101, 101}, {m, m}, {m, 10 * m}, {m, 100 * m}, {101, 1e4 * m}, {1e15, 1e15}} {
		all = append(all, Pair{Precision: precision, A: sizes[0], B: sizes[1]})
	}
	for _, sizes := range [][2]float64{{10, 101}, {max(100, m/4), 101}, {max(100, m/4), m}, {100, 10 * m}, {100, 100 * m}} {
		all = append(all, Pair{Precision: precision, A: sizes[0], B: sizes[1], AHasTokens: true})
	}
	return all
}

// Intersection measures the estimate of p.Shared. Errors are in keys.
func (p Pair) Intersection(runs int) (record Record) {
	hashes := rand.NewPCG(math.Float64bits(p.A)+math.Float64bits(p.B)>>16, math.Float64bits(p.Shared)+uint64(p.Precision))
	a, b := NewSketch(p.Precision), NewSketch(p.Precision)
	for range runs {
		p.Fill(hashes, a, b)
		joint := Joint(a, b, p.AHasTokens)
		inA, inB := p.Sets(a, b)
		record.Add(estimate.Intersection(&joint, &inA, &inB), p.Shared, 1)
	}
	return record
}

// Fill replaces two sketches with those of new keys.
func (p Pair) Fill(hashes *rand.PCG, a, b Sketch) {
	clear(a)
	a.AddMany(hashes, p.Shared)
	copy(b, a)
	a.AddMany(hashes, p.A-p.Shared)
	b.AddMany(hashes, p.B-p.Shared)
}

// Sets returns what each sketch says of its own size.
func (p Pair) Sets(a, b Sketch) (inA, inB estimate.Set) {
	if !p.AHasTokens {
		return a.set(), b.set()
	}
	count := estimate.Tokens{Count: int(p.A), Spread: 1}.Estimate()
	return estimate.Set{Count: count, Tallied: count.Value, HasTokens: true}, b.set()
}

func (s Sketch) set() estimate.Set {
	tally := s.Tally()
	return estimate.Set{Count: tally.Estimate(estimate.Best).WithoutTokens(), Tallied: tally.Count()}
}

// Joint sorts the cells of two sketches, from the definition.
func Joint(a, b Sketch, aHasTokens bool) estimate.Joint {
	joint := estimate.Joint{Precision: a.precision(), Registers: len(a)}
	var missedFrom [65]uint32 // the registers that have no rank this high in either sketch
	for i := range a {
		fromA, fromB := lowestKnown(a[i]), lowestKnown(b[i])
		if aHasTokens {
			fromA = 1
		}
		above := max(bits.Len64(a[i]|b[i]), 1)
		missedFrom[above]++
		for k := min(fromA, fromB); k < above; k++ {
			cells, hitA, hitB := &joint.Ranks[k], a[i]>>k&1, b[i]>>k&1
			switch {
			case k < fromB:
				cells.OnlyA[hitA]++
			case k < fromA:
				cells.OnlyB[hitB]++
			default:
				cells.Both[hitA*estimate.HitA+hitB*estimate.HitB]++
			}
		}
	}
	for k := 1; k <= 65-joint.Precision; k++ {
		missedFrom[k] += missedFrom[k-1]
		joint.Ranks[k].Both[estimate.HitNeither] += missedFrom[k]
	}
	return joint
}

func lowestKnown(ranks uint64) int { return max(bits.Len64(ranks>>1)-2, 1) }
