package register

import (
	"math"
	"math/bits"
	"sync/atomic"

	"xtcprob/internal/fmath"
	"xtcprob/internal/mem"
)

// Keys that were chosen by their hash, such as one shard's, load some ranges of registers more than
// others. One rule finds those: cut the registers wherever two loads explain them far better than one.
// Every read here is atomic, so other threads may be adding keys.

// evidence is what some registers say of their load. The log-likelihood of load x is close to
// hits log x - exposure x, which needs no search for its peak.
type evidence struct {
	hits     float64 // the ranks that were seen. Each weighs less than 1, since keys may share one.
	exposure float64 // the chance that a key has a rank that is known to be unseen
}

// mostHits is the most that one register has.
const mostHits = 2

func evidenceOf(register byte) evidence {
	if register == 0 {
		return evidence{0, 1}
	}
	rank, second, third := int(register/4)-LevelOffset, int(register>>1&1), int(register&1)
	unseen := 1 + min(rank-1, 1)*(1-second) + 2*min(rank/3, 1)*(1-third)
	return evidence{float64(3+3*second+2*third) / 4, float64(float64(unseen) * fmath.Pow2(-rank))}
}

func (e evidence) plus(f evidence) evidence {
	return evidence{e.hits + f.hits, e.exposure + f.exposure}
}

func (e evidence) load() float64 { return e.hits / e.exposure }

// gain is how much more log-likelihood the evidence has at its own load than at the given one.
func (e evidence) gain(load float64) float64 {
	if e.hits == 0 {
		return 0
	}
	return float64(e.hits * fmath.Log(e.hits/float64(e.exposure*load)))
}

// Parts walks the parts of an array of registers, each of which has an even load. The zero Parts is
// before the first.
type Parts struct{ from, to int }

// OnePart walks m registers that are known to be even.
func OnePart(m int) Parts { return Parts{0, m} }

// From returns the registers from index at to the end of their part, less any that must not be
// tallied. That can leave none. Calls must come in the order of their indexes.
func (p *Parts) From(registers []byte, at int) (from, to int) {
	if at >= p.to {
		var load float64
		p.from = at
		// A range of hashes that starts inside a register gives it only the low ranks. Among full
		// registers, that one would pull the estimate down.
		if p.to, load = nextCut(registers, at); at > 0 && load > 2 && p.to > at+2 {
			p.from++
		}
	}
	return max(at, p.from), p.to
}

// ratios are the rises and falls in load that nextCut looks for.
var ratios = [...]float64{1.1, 1.4, 2.5, 12, 1 / 1.1, 1 / 1.4, 1 / 2.5, 1.0 / 12}

// nextCut returns the end of the part that starts at from, and its load. For each ratio it follows
// one possible cut, for as long as the load after it differs by that ratio (Page's CUSUM).
func nextCut(registers []byte, from int) (to int, load float64) {
	const surprise = 16 // Random keys are cut in about one sketch in a million.
	words, precision := mem.View[uint64](registers), precisionOf(registers)
	needed := surprise + float64(float64(precision)*math.Ln2)
	var total evidence
	var cuts [len(ratios)]struct {
		at            int
		before, after evidence
	}
	for i := from; i < len(registers); i++ {
		register := byte(atomic.LoadUint64(&words[i/8]) >> (8 * (uint64(i)%8 ^ firstByte())))
		if !Possible(register, precision) {
			register = 0 // as in ClearImpossible
		}
		next := evidenceOf(register)
		total = total.plus(next)
		mean := total.load()
		for j := range cuts {
			cut := &cuts[j]
			cut.after = cut.after.plus(next)
			expected := float64(cut.after.exposure * mean)
			if (cut.after.hits-float64(ratios[j]*expected))*(ratios[j]-1) <= 0 {
				cut.at, cut.before, cut.after = i+1, total, evidence{}
				continue
			}
			// The gain is at most chi squared, which takes no logarithm.
			excess := cut.after.hits - expected
			if excess*excess*total.exposure < needed*expected*cut.before.exposure {
				continue
			}
			gain := cut.before.gain(mean) + cut.after.gain(mean)
			fuller, emptier := cut.after, cut.before
			if excess < 0 {
				fuller, emptier = emptier, fuller
			}
			if emptier.load() < mean/2 {
				gain *= 0.75 // The evidence overstates how rare a very low register is.
			}
			// One high register proves nothing: a single key whose hash is 0 would count as 10^15.
			if gain > needed && fuller.hits > mostHits {
				needed, to, load = gain, cut.at, cut.before.load()
			}
		}
		if to > 0 {
			return to, load
		}
	}
	return len(registers), total.load()
}

// blockSize is the number of registers behind each sum of sumBlocks.
const blockSize = 128

// looksEven spares ordinary registers the search for cuts, which takes 100 times as long as a count.
// It sums the levels of runs of many lengths. Random keys fail it in about one sketch in 2,000.
//
//go:noinline // to keep the sums out of its callers' frames
func (levels *Levels) looksEven(registers []byte) bool {
	var sum, squares int
	for level, left := 0, len(registers); left > 0 && level < len(levels.Top); level++ {
		n := int(levels.Top[level])
		sum, squares, left = sum+level*n, squares+level*level*n, left-n
	}
	m := float64(len(registers))
	mean := float64(sum) / m
	even := spread{mean, float64(squares)/m - float64(mean*mean), len(registers)}
	if even.variance > 8+200/m { // It is about 6 at most. This serves sketches with less than a block.
		return false
	}
	var blocks, totals [64]uint32
	const stretch = blockSize * len(blocks)
	for at := 0; at+blockSize <= len(registers); at += stretch {
		sums := blocks[:min(len(registers), stretch)/blockSize]
		most8, most32 := sumBlocks(sums, registers[at:])
		if !even.allows(most8, most8, 8) || !even.allows(most32, most32, 32) || !even.allowsAll(sums, blockSize) {
			return false
		}
		totals[at/stretch] = sums[0]
	}
	return even.allowsAll(totals[:len(registers)/stretch], stretch)
}

// A spread is the mean and variance of the levels of m registers.
type spread struct {
	mean, variance float64
	m              int
}

// allows reports whether runs of n registers may have sums from least to most. That is four standard
// deviations, more if there are many runs, and more for the long tail of the ranks.
func (s *spread) allows(least, most uint32, n int) bool {
	mean, halvings := float64(float64(n)*s.mean), bits.Len(uint(s.m))-bits.Len(uint(n))
	beyond := max(float64(most)-mean, mean-float64(least)) - 8
	variance := max(float64(n-n>>halvings)*s.variance, 32)
	return beyond < 0 || beyond*beyond < float64(15+3*halvings/2)*variance
}

// allowsAll checks the sums, then those of their pairs, and so on. It leaves their total in the first.
func (s *spread) allowsAll(sums []uint32, n int) bool {
	for ; len(sums) > 1; sums, n = sums[:len(sums)/2], 2*n {
		least, most := sums[0], sums[0]
		for i := 1; i < len(sums); i += 2 {
			a, b := sums[i-1], sums[i]
			least, most, sums[i/2] = min(least, a, b), max(most, a, b), a+b
		}
		if !s.allows(least, most, n) {
			return false
		}
	}
	return true
}

// sumBlocksPortable fills sums with the levels of each block of registers. It returns the highest sum
// among their runs of 8, and of 32.
func sumBlocksPortable(sums []uint32, registers []byte) (most8, most32 uint32) {
	const lanes = 0x003f003f003f003f
	clear(sums)
	words := mem.View[[4]uint64](registers[:blockSize*len(sums)])
	for i := range words {
		run := uint32(0)
		for j := range words[i] {
			word := atomic.LoadUint64(&words[i][j])
			sum := uint32((word>>2&lanes + word>>10&lanes) * 0x0001000100010001 >> 48)
			most8, run = max(most8, sum), run+sum
		}
		most32 = max(most32, run)
		sums[i/4] += run
	}
	return most8, most32
}
