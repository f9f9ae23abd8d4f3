package register

import (
	"encoding/binary"

	"xtcprob/internal/estimate"
	"xtcprob/internal/mem"
)

// An Array is a sketch's registers, and what a reader must allow for.
type Array struct {
	Registers               []byte
	MayChange, MayBeDamaged bool
}

// Read returns the registers from index `from` on: all of them, or if they may change, a copy of as
// many as fit in buffer.
func (a Array) Read(from int, buffer *mem.ReadBuffer) []byte {
	words := mem.Stable(mem.View[uint64](a.Registers[from&^7:]), a.MayChange, buffer)
	if a.MayBeDamaged {
		ClearImpossible(words, precisionOf(a.Registers))
	}
	return mem.View[byte](words)[from%8:]
}

// Precision is the number of bits in an index.
func (a Array) Precision() int { return precisionOf(a.Registers) }

func precisionOf(registers []byte) int { return log2(len(registers)) }

// A Counter is the working memory for counting the keys behind an Array.
type Counter struct {
	levels Levels
	tally  estimate.Tally
	buffer mem.ReadBuffer
}

// Count returns the Value of Counter.Estimate(Best), mostly without the cost of its bounds.
func Count(a Array) float64 {
	if len(a.Registers) <= fewRegisters && !a.MayChange {
		if count, even := countFew(a.Registers); even {
			return count
		}
	}
	return countAny(a)
}

// fewRegisters take less time to tally than a Counter takes to clear and to read.
const fewRegisters = 128

//go:noinline // to keep the tally out of its caller's frame
func countFew(registers []byte) (count float64, even bool) {
	var tally estimate.Tally
	if !tallyFew(registers, &tally) {
		return 0, false
	}
	return countIfEven(&tally, registers)
}

// tallyFew fills a zero tally, and visits only the levels that the registers reach. It reports false
// if one of them is neither empty nor has a rank.
func tallyFew(registers []byte, tally *estimate.Tally) bool {
	tally.Precision = precisionOf(registers)
	var histogram [256]uint8
	for i := 0; i < len(registers)-7; i += 8 {
		r := (*[8]byte)(registers[i:])
		histogram[r[0]]++
		histogram[r[1]]++
		histogram[r[2]]++
		histogram[r[3]]++
		histogram[r[4]]++
		histogram[r[5]]++
		histogram[r[6]]++
		histogram[r[7]]++
	}
	tally.Top[0] = uint32(histogram[0])
	left := uint32(len(registers)) - tally.Top[0]
	for rank := 1; rank < 64-LevelOffset && left > 0; rank++ {
		// A level's four counts are a word, and their sums cannot carry.
		counts := binary.LittleEndian.Uint32(histogram[4*(rank+LevelOffset):])
		top := counts * 0x01010101 >> 24
		tally.Top[rank], tally.Seen[rank] = top, top
		tally.Seen[rank-1] += counts * 0x0101 >> 24
		tally.Seen[uint(rank-2)%64] += counts * 0x010001 >> 24
		left -= top
	}
	return left == 0
}

//go:noinline // to keep the counter out of its caller's frame
func countAny(a Array) float64 {
	var c Counter
	if count, even := c.countWhole(a); even {
		return count
	}
	i, _ := c.estimateInParts(a, estimate.Best, Certain)
	return i.Value
}

// Estimate returns the number of keys, and whether they are spread evenly over the registers.
func (c *Counter) Estimate(a Array, method estimate.Method) (i estimate.Interval, even bool) {
	if _, even := c.countWhole(a); even {
		return c.tally.Estimate(method), true
	}
	i, even = c.estimateInParts(a, method, Suspected)
	if even {
		return i, true
	}
	high := i.High
	i, _ = c.estimateInParts(a, method, Certain)
	i.High = max(i.High, high)
	return i, false
}

func (c *Counter) countWhole(a Array) (count float64, even bool) {
	return countIfEven(c.Tally(a, 0, len(a.Registers)), a.Registers)
}

func countIfEven(tally *estimate.Tally, registers []byte) (count float64, even bool) {
	count = tally.Count()
	// A few low registers are enough to spoil a count, and sums would hide them.
	return count, tally.LowSurprise(count) < estimate.Suspicious && looksEven(registers, count)
}

func (c *Counter) estimateInParts(a Array, method estimate.Method, surprise float64) (i estimate.Interval, even bool) {
	sum := estimate.Sum{Registers: len(a.Registers)}
	parts := Parts{Surprise: surprise}
	for at := 0; sum.WantsMore(); {
		from, to := parts.From(a.Registers, at)
		i = c.Tally(a, from, to).EstimatePart(method)
		if to-from == len(a.Registers) {
			return i, true
		}
		sum.Add(i, from, to)
		at = to
	}
	return sum.Interval(), false
}

// Tally returns the tally of some registers, which lasts until the next call.
func (c *Counter) Tally(a Array, from, to int) *estimate.Tally {
	c.levels, c.tally.LeftOut = Levels{}, len(a.Registers)-(to-from)
	for from < to {
		registers := a.Read(from, &c.buffer)
		c.levels.count(registers[:min(len(registers), to-from)])
		from += len(registers)
	}
	c.levels.Tally(precisionOf(a.Registers), &c.tally)
	return &c.tally
}

// Levels counts registers by level, which is a register's top six bits.
type Levels struct {
	Top  [64]uint32 // registers at this level
	Seen [64]uint32 // those, and the ones above it whose spare bits record it
}

// Tally restates the counts by rank.
func (levels *Levels) Tally(precision int, tally *estimate.Tally) {
	tally.Precision = precision
	copy(tally.Top[:], levels.Top[LevelOffset:])
	copy(tally.Seen[1:], levels.Seen[LevelOffset+1:])
	tally.Top[0] = levels.Top[0]
}

// countPortable adds registers to the counts.
func (levels *Levels) countPortable(registers []byte) {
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
