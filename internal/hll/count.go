package hll

import (
	"sync/atomic"

	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/fmath"
	"xtcprob/internal/hll/register"
)

// Sketch.kept is the last count times 256. It is out of date if any of its staleBits is set, so an add
// needs no branch: it ORs in the rise of its register. A sketch that mayChange keeps no count.
const staleBits = 0xff

func (s *Sketch) forgetCount() {
	if !s.concurrent() {
		s.kept = staleBits
	}
}

// Count is the number of distinct keys, by maximum likelihood. Readers may race to keep it, and then
// all store the same word.
func (s *Sketch) Count() uint64 {
	if kept := atomic.LoadUint64(&s.kept); kept&staleBits == 0 {
		return kept >> 8
	}
	return s.recount()
}

//go:noinline // to keep its frame out of the common path
func (s *Sketch) recount() (count uint64) {
	if n, ok := s.tokenCount(); ok {
		count = fmath.RoundToCount(s.describeTokens(n, false).Estimate().Value)
	} else {
		count = fmath.RoundToCount(estimate.CountWithoutTokens(s.countRegisters()))
	}
	if !s.mayChange() && count<<8>>8 == count {
		atomic.StoreUint64(&s.kept, count<<8)
	}
	return count
}

//go:noinline // to keep the counter out of its callers' frames
func (s *Sketch) countRegisters() float64 {
	var counter register.Counter
	return counter.Count(s.array())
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
	if n, ok := s.tokenCount(); ok {
		i := s.describeTokens(n, false).Estimate()
		i.High = max(i.High, s.describeTokens(n, true).Estimate().High)
		return i, errs.OK
	}
	return s.estimateRegisters(method), errs.OK
}

//go:noinline // to keep the counter out of its callers' frames
func (s *Sketch) estimateRegisters(method estimate.Method) estimate.Interval {
	var counter register.Counter
	i, _ := counter.Estimate(s.array(), method)
	return i.WithoutTokens()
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
