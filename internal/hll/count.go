package hll

import (
	"sync/atomic"

	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/fmath"
	"xtcprob/internal/hll/register"
)

// Sketch.cachedCount is the last count times 256. It is out of date if any of its staleBits is set,
// so an add can OR in the rise of its register. With a live state, it is always out of date.
const staleBits = 0xff

// Count is the number of distinct keys, by maximum likelihood. Readers may race to cache it, and
// then all store the same word.
func (s *Sketch) Count() uint64 {
	if s.form == hasTokens && s.size <= exactLimit {
		return uint64(s.size)
	}
	if cached := atomic.LoadUint64(&s.cachedCount); cached&staleBits == 0 {
		return cached >> 8
	}
	return s.recount()
}

//go:noinline // to keep its frame out of the common path
func (s *Sketch) recount() (count uint64) {
	if n, _, ok := s.countTokens(); ok {
		count = fmath.RoundToCount(s.describeTokens(n, false).Estimate().Value)
	} else {
		count = fmath.RoundToCount(estimate.CountWithoutTokens(register.Count(s.registers())))
	}
	if s.form != hasLiveState && count<<8>>8 == count {
		atomic.StoreUint64(&s.cachedCount, count<<8)
	}
	return count
}

// Estimate is the number of distinct keys by the given method. While the sketch has its tokens,
// they are better than any method, and every method answers from them.
func (s *Sketch) Estimate(method estimate.Method) (estimate.Interval, errs.Code) {
	if !method.Valid() {
		return estimate.Interval{}, errs.Invalid
	}
	if s.lost() {
		return estimate.Interval{}, errs.NoMemory
	}
	if n, _, ok := s.countTokens(); ok {
		i := s.describeTokens(n, false).Estimate()
		i.High = max(i.High, s.describeTokens(n, true).Estimate().High)
		return i, errs.OK
	}
	return s.estimateRegisters(method), errs.OK
}

//go:noinline // to keep the counter out of its callers' frames
func (s *Sketch) estimateRegisters(method estimate.Method) estimate.Interval {
	var counter register.Counter
	i, _ := counter.Estimate(s.registers(), method)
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
	n, complete, _ := s.countTokens()
	bytes := s.handleBlock().Size() + s.contentsBlock().Size()
	return Info{s.Options(), s.totalAdditions(), bytes, complete && n <= exactLimit && !s.lost()}
}
