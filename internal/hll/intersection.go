package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/hll/tokenset"
	"xtcprob/internal/mem"
)

// Intersection estimates the number of keys that are in both sketches.
func (s *Sketch) Intersection(other *Sketch) (common estimate.Interval, code errs.Code) {
	if code := s.checkSource(other); code != errs.OK {
		return common, code
	}
	if s.lost {
		return common, errs.NoMemory
	}
	// The cells are read more than once, and a key that arrived in between would pass for overlap.
	var a, b snapshot
	if code = s.snapshot(&a); code != errs.OK {
		return common, code
	}
	if other == s {
		common, code = s.intersect(&a, &a)
	} else if code = other.snapshot(&b); code == errs.OK {
		common, code = s.intersect(&a, &b)
		b.free()
	}
	a.free()
	return common, code
}

func (s *Sketch) intersect(a, b *snapshot) (estimate.Interval, errs.Code) {
	if b.registers == nil {
		a, b = b, a
	}
	tokens, aHasTokens := a.tokens()
	inA := describeTokens(tokenset.Of(tokens))
	if others, ok := b.tokens(); ok {
		return estimate.CommonTokens(inA, describeTokens(tokenset.Of(others)), countCommon(tokens, others)), errs.OK
	}
	size := mem.SizeOf[comparison]()
	if inA.Share < 1 { // Registers made from the tokens will show their gaps.
		size += len(b.registers)
	}
	block, ok := s.allocate(size)
	if !ok {
		return estimate.Interval{}, errs.NoMemory
	}
	c, spare := &mem.View[comparison](block.Bytes())[0], block.Bytes()[mem.SizeOf[comparison]():]
	c.joint.Precision = s.precision()
	if aHasTokens {
		c.compareTokens(tokens, inA, b.registers, spare)
	} else {
		c.compareRegisters(a.registers, b.registers)
	}
	common := estimate.Intersection(&c.joint, &c.a, &c.b)
	block.Free()
	return common, errs.OK
}

// A comparison is the working memory of an intersection, which is too large for the stack. It
// tallies only the registers where both sketches have keys: no shared key can lie in a gap of either.
type comparison struct {
	levels register.Levels
	tally  estimate.Tally
	pairs  register.Pairs
	joint  estimate.Joint
	a, b   estimate.Set
}

// count estimates one set from its registers, and returns their ranges.
func (c *comparison) count(registers []byte) (estimate.Interval, register.Ranges) {
	c.levels = register.Levels{}
	c.tally = estimate.Tally{}
	c.levels.Count(registers)
	c.levels.Tally(c.joint.Precision, &c.tally)
	gap := register.LeaveOutGaps(registers, &c.tally, c.tally.Count())
	return c.tally.Estimate(estimate.Best).WithoutTokens(), register.RangesOf(registers, gap)
}

func (c *comparison) compareRegisters(a, b []byte) {
	var ranges register.CommonRanges
	c.a.Count, ranges.A = c.count(a)
	c.b.Count, ranges.B = c.count(b)
	if c.a.Count.Value > c.b.Count.Value { // so that the order of the arguments changes no rounding
		a, b, c.a, c.b = b, a, c.b, c.a
	}
	for ranges.Next(&c.joint) {
		c.pairs.Count(a[ranges.From:ranges.To], b[ranges.From:ranges.To])
	}
	c.pairs.Tally(&c.joint, false)
	c.a.Tallied, c.b.Tallied = c.pairs.Counts(c.joint.Precision, c.joint.Registers)
}

// compareTokens compares ascending tokens, as set A, with registers. If the tokens may have gaps,
// spare is as many zeroed registers.
func (c *comparison) compareTokens(tokens []uint32, inA estimate.Tokens, registers, spare []byte) {
	ranges := register.CommonRanges{A: register.RangesOf(registers, estimate.Gap{})}
	if len(spare) > 0 {
		raiseTokens(spare, tokens)
		_, ranges.A = c.count(spare)
	}
	c.a.Count, c.a.HasTokens = inA.Estimate(), true
	c.b.Count, ranges.B = c.count(registers)
	tallied := 0
	for ranges.Next(&c.joint) {
		c.pairs.CountB(registers[ranges.From:ranges.To])
		// A cell is a range of hashes, so its tokens stand together.
		var lastIndex uint64
		var lastCell uint
		for ; len(tokens) > 0; tokens = tokens[1:] {
			index, cell := register.Split(hashOf(tokens[0]), uint64(len(registers)))
			if int(index) >= ranges.To {
				break
			}
			if int(index) < ranges.From {
				continue
			}
			tallied++
			if index != lastIndex || cell != lastCell {
				c.pairs.CountCellOfA(byte(cell), registers[index])
			}
			lastIndex, lastCell = index, cell
		}
	}
	c.pairs.Tally(&c.joint, true)
	_, c.b.Tallied = c.pairs.Counts(c.joint.Precision, c.joint.Registers)
	c.a.Tallied = c.a.Count.Value * float64(tallied) / float64(max(inA.Count, 1))
}
