package register

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"xtcprob/internal/mem"
)

// The search for cuts takes over 100 times as long as a count, so a quick test spares ordinary registers
// that. It sums the weights of runs of many lengths. A register's weight is its level, plus its spare
// bits in reverse order, which follows the logarithm of its load much more closely than the level does.

// blockSize is the number of registers behind each sum of sumBlocks.
const blockSize = 128

// looksEven is false for random keys in at most about one sketch in 2,000.
func looksEven(registers []byte, count float64) bool {
	even := spreadOf(count, len(registers))
	if len(registers) > blockSize {
		return even.allowsBlocks(registers)
	}
	var sum [1]uint32
	_, ok := even.allowsShortRuns(sum[:], registers)
	return ok
}

//go:noinline // to keep the sums out of its callers' frames
func (s *spread) allowsBlocks(registers []byte) bool {
	var blocks, totals [64]uint32
	stretch := min(len(registers), blockSize*len(blocks))
	stretches := max(len(registers)/(blockSize*len(blocks)), 1)
	for i := range stretches {
		sums := blocks[:stretch/blockSize]
		total, ok := s.allowsShortRuns(sums, registers[i*stretch:][:stretch])
		if !ok || !s.allowsAll(sums, blockSize) {
			return false
		}
		totals[i] = total
	}
	s.around(totals[:stretches], len(registers))
	return s.allowsAll(totals[:stretches], stretch)
}

// allowsShortRuns checks the runs inside each block, and leaves the blocks' sums.
func (s *spread) allowsShortRuns(sums []uint32, registers []byte) (total uint32, ok bool) {
	most8, most16, most32 := sumBlocks(sums, registers)
	total = s.around(sums, len(registers))
	return total, s.allowsUpTo(most8, 8) && (len(registers) <= 16 || s.allowsUpTo(most16, 16)) &&
		(len(registers) <= 32 || s.allowsUpTo(most32, 32))
}

// A spread is how the weights vary in m registers that have random keys.
type spread struct {
	variance, tail float64
	precision      int

	mean float64 // of a sample
	size int     // of that sample
}

// spreadOf is fitted to the weights: see TestSpreadCoversTheWeights. Their upper tail is long if
// nearly all registers are empty, or if none is.
func spreadOf(count float64, m int) spread {
	load := count / float64(m)
	return spread{
		variance:  min(18*load/(load+1), 7.5, max(1+21/(load+1), 1.8)),
		tail:      max(1.7-load, 0, min((load-4)/30, 0.5)),
		precision: log2(m),
	}
}

// around takes the mean from the sums of so many registers, and returns their total.
func (s *spread) around(sums []uint32, registers int) (total uint32) {
	for _, sum := range sums {
		total += sum
	}
	s.mean, s.size = float64(total)/float64(registers), registers
	return total
}

// allows reports whether a run of n registers may be so far from the mean, by Bernstein's bound. That is
// about four standard deviations, and more if there are many runs. It is more again in a large sketch,
// whose search costs more and whose count a faint run changes less.
func (s *spread) allows(distance float64, n int) bool {
	run := log2(n)
	squaredLimit := 5 + max(s.precision, 10) + 3*(s.precision-run)/2
	variance := float64(float64(n-n>>max(log2(s.size)-run, 0)) * s.variance)
	return distance <= 0 || distance*distance < float64(squaredLimit)*(variance+float64(s.tail*distance))
}

// log2 takes a power of two.
func log2(n int) int { return bits.TrailingZeros(uint(n)) }

func (s *spread) allowsUpTo(most uint32, n int) bool {
	return s.allows(float64(most)-float64(float64(n)*s.mean), n)
}

// allowsAll checks the sums of runs of n, then those of neighbouring runs, and so on. It overwrites them.
func (s *spread) allowsAll(sums []uint32, n int) bool {
	least, most := slices.Min(sums), slices.Max(sums)
	for ; len(sums) > 1; sums, n = sums[:len(sums)/2], 2*n {
		mean := float64(float64(n) * s.mean)
		if !s.allows(max(float64(most)-mean, mean-float64(least)), n) {
			return false
		}
		last := sums[0]
		least, most = ^uint32(0), 0
		for i, sum := range sums[1:] {
			least, most = min(least, last+sum), max(most, last+sum)
			sums[(i+1)/2], last = last+sum, sum // The pair that starts at an even index is stored last.
		}
	}
	return true
}

// sumBlocksPortable fills sums with the weights of each block of registers, of which the only one may be
// short. It returns the highest sum of 1, 2 and 4 neighbouring words in any block.
func sumBlocksPortable(sums []uint32, registers []byte) (most8, most16, most32 uint32) {
	const ones, lowBytes = 0x0101010101010101, 0x00ff00ff00ff00ff
	words := mem.View[uint64](registers)
	for i := range sums {
		var last, lastTwo, twoBefore, total uint32
		block := words[i*blockSize/8:]
		block = block[:min(len(block), blockSize/8)]
		for j := range block {
			word := atomic.LoadUint64(&block[j])
			weights := word>>2&(63*ones) + word&ones<<1 + word>>1&ones
			one := uint32((weights + weights>>8) & lowBytes * 0x0001000100010001 >> 48)
			two := last + one
			most8, most16, most32 = max(most8, one), max(most16, two), max(most32, twoBefore+two)
			last, lastTwo, twoBefore, total = one, two, lastTwo, total+one
		}
		sums[i] = total
	}
	return most8, most16, most32
}
