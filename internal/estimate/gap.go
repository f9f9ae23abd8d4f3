package estimate

import (
	"math"

	"xtcprob/internal/fmath"
)

// A caller that splits its keys by their hash gives each sketch only a range of hashes. The
// registers outside it stay empty, and the likelihood would explain them by a count that is far too
// low. So such gaps are left out of the tally. The register at each end of a range, its edge, is
// left out too: it may lie only partly in the range, and then misses whole ranks.

const (
	// gapSurprise sets the chance that random keys leave a gap to e^-21, or under 1 in 10^9.
	gapSurprise = 21
	// An edge lies wholly in a range that is a power of two, and half in any other, on average.
	edgeShare, leastEdgeShare = 0.75, 0.5
)

// A Gap is a run of at least Length registers with no rank above Rank. The zero Gap is none.
type Gap struct{ Length, Rank int }

// ImpossibleGap returns the least gap that random keys would not leave, given t.Count(). It is none
// if the tally alone shows that there is no such gap. The gap is suspected if the tally has more
// low registers than the count explains.
func (t *Tally) ImpossibleGap(count float64) (gap Gap, suspected bool) {
	surprise := gapSurprise + float64(float64(t.Precision)*math.Ln2) // a gap can start anywhere
	load := CountWithoutTokens(count) / (t.registers() + float64(t.Edges))
	gap.Length = int(surprise/load) + 1
	low := t.Top[0]
	// A register has no rank above u with chance exp(-load 2^-u).
	for gap.Rank < t.maxRank()-1 && float64(load*fmath.Pow2(-gap.Rank-1)) > surprise {
		gap.Rank++
		low += t.Top[gap.Rank]
	}
	if int(low) < gap.Length {
		return Gap{}, false
	}
	expected := float64(t.registers() * fmath.Exp(-load))
	return gap, float64(low) > expected+float64(2*math.Sqrt(expected))
}

// tooManyEmpty reports whether random keys of the likeliest count would not leave so many of the
// tallied registers empty. The keys are then uneven in a way that gaps do not describe, as with one
// shard among other keys, and any number of them may hide in the fuller registers.
func (t *Tally) tooManyEmpty(likeliest float64) bool {
	m, empty := t.registers(), float64(t.Top[0])
	load := likeliest / m
	expected := float64(m * fmath.Exp(-load))
	// Chernoff's bound on the tail of a Poisson count.
	return empty > expected && float64(empty*(fmath.Log(empty/m)+load))-empty+expected > gapSurprise
}

// withEdges adds the keys of the edges to a count of the tallied registers. An edge is not empty,
// so it has one key more than its share.
func (t *Tally) withEdges(count, share float64) float64 {
	edges := float64(t.Edges)
	return min(count+float64(count*share*edges/t.registers())+edges, maxCount)
}

func (t *Tally) intervalWithEdges(i Interval) Interval {
	if t.OnlyEdges {
		return Interval{i.Value, 0, maxCount}
	}
	return Interval{t.withEdges(i.Value, edgeShare), t.withEdges(i.Low, leastEdgeShare), t.withEdges(i.High, 1)}
}
