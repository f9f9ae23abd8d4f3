package register

import (
	"math/bits"
	"sync/atomic"

	"xtcprob/internal/estimate"
	"xtcprob/internal/mem"
)

// Keys from only some ranges of hashes leave gaps between the registers that they use: see
// estimate.Gap. Every read here is atomic, so other threads may be adding keys.

// LeaveOutGaps takes the tally of all the registers, and its count. If they have gaps, it returns the
// least that it took for one, and changes the tally to that of the ranges between them.
func LeaveOutGaps(registers []byte, tally *estimate.Tally, count float64) estimate.Gap {
	gap, suspected := tally.ImpossibleGap(count)
	if gap.Length == 0 {
		return gap
	}
	ranges := RangesOf(registers, gap)
	if !suspected && !ranges.hasEmptyWords() || !ranges.hasGap() {
		return estimate.Gap{}
	}
	// Gaps hold the count down, so each count without them may show shorter ones to be impossible.
	const mostRounds = 3
	for round := 1; ; round++ {
		ranges.tally(tally)
		next, _ := tally.ImpossibleGap(tally.Count())
		if round == mostRounds || tally.OnlyEdges || next.Length == 0 || next.Length >= gap.Length && next.Rank <= gap.Rank {
			return gap
		}
		gap = estimate.Gap{Length: min(gap.Length, next.Length), Rank: max(gap.Rank, next.Rank)}
		ranges = RangesOf(registers, gap)
	}
}

// Ranges walks the ranges of registers between gaps.
type Ranges struct {
	words         []uint64
	gap           estimate.Gap
	at, precision int
}

// RangesOf starts at the first range. With no gap, that is all the registers.
func RangesOf(registers []byte, gap estimate.Gap) Ranges {
	return Ranges{words: mem.View[uint64](registers), gap: gap, precision: bits.TrailingZeros(uint(len(registers)))}
}

// Next returns the next range, with its edges, or an empty one after the last.
func (r *Ranges) Next() (from, to int) {
	end := 8 * len(r.words)
	if r.gap.Length == 0 {
		from, r.at = r.at, end
		return from, end
	}
	from = r.skipLow(r.at)
	to, r.at = from, from
	for r.at < end && r.at-to < r.gap.Length {
		to = r.at + 1
		r.at = r.skipLow(to)
	}
	return from, to
}

// register reads a damaged register as empty, as ClearImpossible does.
func (r *Ranges) register(i int) byte {
	register := byte(atomic.LoadUint64(&r.words[i/8]) >> (8 * (uint64(i)%8 ^ firstByte())))
	if !Possible(register, r.precision) {
		return 0
	}
	return register
}

// skipLow returns the first register from i on that has too high a rank to be part of a gap.
func (r *Ranges) skipLow(i int) int {
	for i < 8*len(r.words) && int(r.register(i)/4) <= r.gap.Rank+LevelOffset {
		i++
		for i%8 == 0 && i/8 < len(r.words) && r.emptyWord(i/8) {
			i += 8
		}
	}
	return i
}

func (r *Ranges) emptyWord(i int) bool { return atomic.LoadUint64(&r.words[i]) == 0 }

// hasEmptyWords looks for as many empty words in a row as a gap must hold. Nearly every count comes
// here, so it reads few of them, and can miss gaps of under 55 registers. Those matter only when they
// are many of the empty registers, and the tally then gives them away.
func (r *Ranges) hasEmptyWords() bool {
	wanted := max((r.gap.Length-7)/8, min(len(r.words)/128, 6), 1)
	for i := wanted - 1; i < len(r.words); i += wanted {
		if !r.emptyWord(i) {
			continue
		}
		first := i
		for first > 0 && r.emptyWord(first-1) {
			first--
		}
		for i+1 < len(r.words) && r.emptyWord(i+1) {
			i++
		}
		if i-first+1 >= wanted {
			return true
		}
	}
	return false
}

func (r Ranges) hasGap() bool {
	from, to := r.Next()
	return from < to && from+8*len(r.words)-to >= r.gap.Length
}

// tally replaces a tally with that of the ranges less their edges, or of the edges if that is all.
//
//go:noinline // to keep the levels out of its callers' frames
func (r Ranges) tally(tally *estimate.Tally) {
	var levels Levels
	inner, edges := r.count(&levels, 1)
	onlyEdges := inner == 0
	if onlyEdges {
		inner, edges = r.count(&levels, 0)
	}
	if inner == 0 { // Another process has cleared the sketch.
		return
	}
	levels.Tally(tally.Precision, tally)
	tally.LeftOut, tally.Edges, tally.OnlyEdges = 8*len(r.words)-inner, edges, onlyEdges
}

// count adds each range to levels, less `trim` registers at either end.
func (r Ranges) count(levels *Levels, trim int) (counted, trimmed int) {
	for from, to := r.Next(); from < to; from, to = r.Next() {
		for i := from + trim; i < to-trim; i++ {
			levels.add(r.register(i))
			counted++
		}
		trimmed += min(to-from, 2*trim)
	}
	return counted, trimmed
}

func (levels *Levels) add(register byte) {
	level := uint(register / 4)
	levels.Top[level]++
	levels.Seen[level]++
	levels.Seen[(level-1)%64] += uint32(register >> 1 & 1)
	levels.Seen[(level-2)%64] += uint32(register & 1)
}

// CommonRanges walks the registers that lie in the ranges of both of two sketches.
type CommonRanges struct {
	A, B Ranges
	// From and To bound the present range, less its edges. That may leave no registers.
	From, To int

	fromA, toA, fromB, toB int
}

// Next moves to the next range and adds its registers and edges to joint, or reports false.
func (c *CommonRanges) Next(joint *estimate.Joint) bool {
	for c.From, c.To = 0, 0; c.From >= c.To; c.From, c.To = max(c.fromA, c.fromB), min(c.toA, c.toB) {
		if c.toA <= c.toB {
			c.fromA, c.toA = c.A.Next()
		} else {
			c.fromB, c.toB = c.B.Next()
		}
		if end := 8 * len(c.A.words); c.fromA == end || c.fromB == end {
			return false
		}
	}
	if c.A.gap.Length > 0 || c.B.gap.Length > 0 {
		joint.Edges += min(c.To-c.From, 2)
		c.From, c.To = c.From+1, max(c.To-1, c.From+1)
	}
	joint.Registers += c.To - c.From
	return true
}
