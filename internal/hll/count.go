package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/fmath"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/mem"
)

// Sketch.kept is the last count times 256. It is out of date if any of its staleBits is set, so an add
// needs no branch: it ORs in the rise of its register. A sketch that mayChange keeps no count.
const staleBits = 0xff

func (s *Sketch) forgetCount() {
	if !s.concurrent() {
		s.kept = staleBits
	}
}

// Count is the number of distinct keys, by maximum likelihood.
func (s *Sketch) Count() uint64 {
	if n, ok := s.tokenCount(); ok {
		return fmath.RoundToCount(s.estimateTokens(n).Value)
	}
	var tally estimate.Tally
	s.tally(&tally)
	count := tally.Count()
	if gap := register.LeaveOutGaps(s.registers, &tally, count); gap.Length > 0 {
		count = tally.Count()
	}
	return fmath.RoundToCount(estimate.CountWithoutTokens(count))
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
		return s.estimateTokens(n)
	}
	var tally estimate.Tally
	s.tally(&tally)
	register.LeaveOutGaps(s.registers, &tally, tally.Count())
	return tally.Estimate(method).WithoutTokens()
}

// estimateTokens takes the result of tokenCount.
func (s *Sketch) estimateTokens(n int) estimate.Interval {
	if n <= exactLimit || s.form != tokensOnly {
		return estimate.Tokens{Count: n, Share: 1}.Estimate()
	}
	return describeTokens(s.sparse.Tokens()).Estimate()
}

//go:noinline // to keep the levels out of its callers' frames
func (s *Sketch) tally(tally *estimate.Tally) {
	var levels register.Levels
	var buffer mem.Snapshot
	for at := 0; at < len(s.registers); {
		registers := s.readRegisters(at, &buffer)
		levels.Count(registers)
		at += len(registers)
	}
	levels.Tally(s.precision(), tally)
}

// Info describes a sketch as it is now.
type Info struct {
	Options
	Additions, Bytes uint64
	Exact            bool
}

// Info reads no registers, but those of a placed sketch that still has tokens.
func (s *Sketch) Info() Info {
	exact := s.sparse.Len() <= exactLimit && !s.lost
	if s.form != tokensOnly {
		_, exact, _ = s.countEarlyTokens()
	}
	return Info{s.options(), s.totalAdditions(), s.block.Size() + s.grown.Size(), exact}
}
