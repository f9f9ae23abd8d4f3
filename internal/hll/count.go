package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/fmath"
	"xtcprob/internal/mem"
	"xtcprob/internal/simd"
)

// Count is the number of distinct keys, by maximum likelihood.
func (s *Sketch) Count() uint64 {
	if n, ok := s.tokenCount(); ok {
		return fmath.RoundToCount(estimate.FromTokens(n).Value)
	}
	var tally estimate.Tally
	s.tally(&tally)
	return fmath.RoundToCount(tally.Count())
}

// Estimate is the number of distinct keys by the given method. While the sketch has its tokens,
// they are better than any method, and every method answers from them.
func (s *Sketch) Estimate(method estimate.Method) (estimate.Interval, errs.Code) {
	if !method.Valid() {
		return estimate.Interval{}, errs.Invalid
	}
	if s.lost {
		return estimate.Interval{}, errs.NoMemory
	}
	return s.estimate(method), errs.OK
}

//go:noinline // to keep the tally out of its callers' frames
func (s *Sketch) estimate(method estimate.Method) estimate.Interval {
	if n, ok := s.tokenCount(); ok {
		return estimate.FromTokens(n)
	}
	var tally estimate.Tally
	s.tally(&tally)
	return tally.Estimate(method)
}

func (s *Sketch) tally(tally *estimate.Tally) {
	var levels simd.Levels
	s.countLevels(&levels)
	tally.Precision = s.precision
	copy(tally.Top[:], levels.Top[levelOffset:])
	copy(tally.Seen[1:], levels.Seen[levelOffset+1:])
	tally.Top[0] = levels.Top[0]
}

func (s *Sketch) countLevels(levels *simd.Levels) {
	var buffer mem.Snapshot
	for at := 0; at < len(s.registers); {
		registers := s.read(at, &buffer)
		if rest := registers[simd.CountLevels(registers, levels):]; len(rest) > 0 {
			countLevelsPortably(rest, levels)
		}
		at += len(registers)
	}
}

func countLevelsPortably(registers []byte, levels *simd.Levels) {
	var histogram [256]uint32
	for _, register := range registers {
		histogram[register]++
	}
	for level := range uint(64) {
		counts := histogram[4*level:][:4]
		all := counts[0] + counts[1] + counts[2] + counts[3]
		levels.Top[level] += all
		levels.Seen[level] += all
		levels.Seen[(level-1)%64] += counts[2] + counts[3]
		levels.Seen[(level-2)%64] += counts[1] + counts[3]
	}
}

// Info describes a sketch as it is now.
type Info struct {
	Options
	Additions, Bytes uint64
	Exact            bool
}

// Info costs little: it reads no registers.
func (s *Sketch) Info() Info {
	n, ok := s.tokenCount()
	return Info{s.options(), s.totalAdditions(), s.block.Size() + s.grown.Size(), ok && n <= exactLimit && !s.lost}
}
