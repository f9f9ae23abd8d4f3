package estimate

import (
	"math"
	"math/bits"

	"xtcprob/internal/fmath"
)

// Keys that were chosen by their hash load some registers more than others, and one likelihood would
// explain that by a count that is far too low. So such registers are estimated in parts, each with an
// even load: see register.Parts.

// Suspicious is the LowSurprise from which registers must be searched for parts.
const Suspicious = 8

// LowSurprise says how unlikely it is that count random keys leave as many registers at the lowest
// rank in use. The chance is at most e to the minus that, by Chernoff's bound. It is 0 if they are
// within two standard deviations, and may be if it is below Suspicious.
func (t *Tally) LowSurprise(count float64) float64 {
	rank := 0
	for rank < t.maxRank() && t.Top[rank] == 0 {
		rank++
	}
	m, low := t.registers(), float64(t.Top[rank])
	load := float64(count / m * fmath.Pow2(-rank)) // of the ranks above it
	// This bound spares a small sketch the exponential, which is a tenth of its count's time.
	logFraction := float64(float64(bits.Len32(t.Top[rank])-t.tablePrecision()) * math.Ln2)
	if low*(logFraction+load) < Suspicious {
		return 0
	}
	expected := float64(m * fmath.Exp(-load))
	if low <= expected+float64(2*math.Sqrt(expected)) {
		return 0
	}
	return float64(low*(fmath.Log(low/m)+load)) - low + expected
}

// EstimatePart is Estimate for registers whose load may still be uneven, in a pattern that is too
// fine to split. Any number of keys may then hide in the fuller ones.
func (t *Tally) EstimatePart(m Method) Interval {
	const impossible = 21 // a chance of under 1 in 10^9
	estimate := t.Estimate(m)
	if t.LowSurprise(t.Count()) > impossible {
		estimate.High = maxCount
	}
	return estimate
}

// A Sum adds up the estimates of neighbouring parts. Their errors are independent, so they add as
// squares.
type Sum struct {
	// Registers is the number in all the parts together.
	Registers int

	value        float64
	certain      float64 // the value of the parts that cannot be empty
	below, above float64 // squared margins
	load         float64 // of the last part
	parts, done  int     // those that were added, and their registers
}

// WantsMore reports false at the end, or after so many parts that forged registers could waste time.
func (s *Sum) WantsMore() bool { return s.done < s.Registers && s.parts < min(s.Registers/8+8, 4096) }

// Add takes the estimate from the registers of a part. They also stand for any that were left out
// since the last part.
func (s *Sum) Add(i Interval, from, to int) {
	tallied, registers := to-from, to-s.done
	scale := float64(registers) / float64(tallied)
	value, below, above := float64(i.Value*scale), float64((i.Value-i.Low)*scale), float64((i.High-i.Value)*scale)
	if i.Low > 0 {
		s.certain += value
	} else if i.Bounded() {
		below = above // No estimate is negative, so those of many empty parts would add up.
	}
	// The load changes somewhere in a register, which may belong to either part.
	load, step := i.Value/float64(tallied), 0.0
	if s.parts > 0 {
		step = float64((load - s.load) * (load - s.load))
	}
	s.below += float64(below*below) + step
	s.above += float64(above*above) + step
	s.value, s.load, s.parts, s.done = s.value+value, load, s.parts+1, to
}

// Interval is the estimate for all the registers. It has no upper bound if some were not added.
func (s *Sum) Interval() Interval {
	value := min(float64(s.value*(float64(s.Registers)/float64(s.done))), maxCount)
	i := Interval{value, min(max(s.certain-math.Sqrt(s.below), 0), value), min(value+math.Sqrt(s.above), maxCount)}
	if s.done < s.Registers {
		i.High = maxCount
	}
	return i
}
