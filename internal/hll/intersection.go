package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/mem"
)

// Intersection estimates the number of keys that are in both sketches.
func (s *Sketch) Intersection(other *Sketch) (common estimate.Interval, code errs.Code) {
	if code := s.checkSource(other); code != errs.OK {
		return common, code
	}
	if s.lost() {
		return common, errs.NoMemory
	}
	// The cells are read more than once, and a key that arrived in between would pass for overlap.
	var a, b snapshot
	code = s.snapshot(&a)
	if code != errs.OK {
		return common, code
	}
	if other == s {
		common, code = s.intersect(&a, &a)
	} else {
		code = other.snapshot(&b)
		if code == errs.OK {
			common, code = s.intersect(&a, &b)
			b.free()
		}
	}
	a.free()
	return common, code
}

func (s *Sketch) intersect(a, b *snapshot) (estimate.Interval, errs.Code) {
	if b.registers == nil {
		a, b = b, a
	}
	tokens, aHasTokens := a.tokens()
	inA := a.sketch.describeTokens(len(tokens), true)
	if others, ok := b.tokens(); ok {
		return estimate.CommonTokens(inA, b.sketch.describeTokens(len(others), true), countCommon(tokens, others)), errs.OK
	}
	spareSize := 0
	if inA.Spread < 1 { // Registers made from the tokens will show their parts.
		spareSize = len(b.registers)
	}
	c, spare, block := mem.New[comparison](s.Allocator(), uint64(spareSize))
	if c == nil {
		return estimate.Interval{}, errs.NoMemory
	}
	var x, y side
	c.joint.Precision, y.registers = s.precision(), b.registers
	c.read(&y)
	if aHasTokens {
		x.tokens, x.registers = tokens, spare
		c.readTokens(&x, inA)
	} else {
		x.registers = a.registers
		c.read(&x)
	}
	common := c.compare(&x, &y)
	block.Free()
	return common, errs.OK
}

// A comparison is the working memory of an intersection, which is too large for the stack.
type comparison struct {
	counter register.Counter
	pairs   register.Pairs
	joint   estimate.Joint
}

// A side is one of the two sets of a comparison.
type side struct {
	registers []byte
	tokens    []uint32 // ascending, if whole.HasTokens
	whole     estimate.Set
	parts     register.Parts

	passed, tallied int // the tokens up to the end of the present stretch, and those in it
}

func (c *comparison) read(s *side) {
	count, even := c.counter.Estimate(register.Array{Registers: s.registers}, estimate.Best)
	s.whole.Count, s.whole.Tallied = count.WithoutTokens(), count.Value
	s.parts = register.Parts{Surprise: register.Suspected}
	if even || !count.Bounded() { // Without a bound, no parts can narrow the interval.
		s.parts = register.OnePart(len(s.registers))
	}
}

// readTokens needs zeroed registers if the tokens are uneven.
func (c *comparison) readTokens(s *side, described estimate.Tokens) {
	if len(s.registers) > 0 {
		raiseTokens(s.registers, s.tokens)
		c.read(s)
	} else {
		s.parts = register.OnePart(1 << c.joint.Precision)
	}
	s.whole = estimate.Set{Count: described.Estimate(), HasTokens: true}
}

// compare adds up the overlaps in each stretch of registers where both sets are even.
func (c *comparison) compare(a, b *side) estimate.Interval {
	if !a.whole.HasTokens && a.whole.Count.Value > b.whole.Count.Value {
		a, b = b, a // so that the order of the arguments changes no rounding
	}
	sum := estimate.Sum{Registers: len(b.registers)}
	for at := 0; sum.WantsMore(); {
		fromA, toA := a.parts.From(a.registers, at)
		fromB, toB := b.parts.From(b.registers, at)
		from, to := max(fromA, fromB), min(toA, toB)
		at = to
		if from == to {
			continue // The next stretch stands for this one too.
		}
		c.tally(a, b, from, to)
		inA, inB := c.within(a, from, to), c.within(b, from, to)
		common := estimate.Intersection(&c.joint, &inA, &inB)
		if to-from == sum.Registers {
			return common
		}
		sum.Add(common, from, to)
	}
	return sum.Interval().SharedBy(&a.whole, &b.whole)
}

// within estimates the keys of one set in a stretch.
func (c *comparison) within(s *side, from, to int) estimate.Set {
	set, isAll := s.whole, to-from == 1<<c.joint.Precision
	if set.HasTokens {
		tallied, all := float64(s.tallied), float64(len(s.tokens))
		set.Tallied = set.Count.Value * tallied / max(all, 1)
		if !isAll {
			// All the keys that share a token with another may be in this stretch.
			set.Count = estimate.Interval{Value: set.Tallied, Low: tallied, High: set.Count.High - all + tallied}
		}
	} else if !isAll {
		set.Count = c.counter.Tally(register.Array{Registers: s.registers}, from, to).EstimatePart(estimate.Best)
		set.Tallied = set.Count.Value
	}
	return set
}

// tally fills in the joint for a stretch.
func (c *comparison) tally(a, b *side, from, to int) {
	c.pairs, c.joint.Registers = register.Pairs{}, to-from
	if a.whole.HasTokens {
		c.pairs.CountB(b.registers[from:to])
		// A cell is a range of hashes, so its tokens stand together.
		var lastIndex uint64
		var lastCell uint
		for a.tallied = 0; a.passed < len(a.tokens); a.passed++ {
			index, cell := register.Split(hashOf(a.tokens[a.passed]), uint64(len(b.registers)))
			if int(index) >= to {
				break
			}
			if int(index) < from {
				continue
			}
			a.tallied++
			if index != lastIndex || cell != lastCell {
				c.pairs.CountCellOfA(byte(cell), b.registers[index])
			}
			lastIndex, lastCell = index, cell
		}
	} else {
		c.pairs.Count(a.registers[from:to], b.registers[from:to])
	}
	c.pairs.Tally(&c.joint, a.whole.HasTokens)
}
