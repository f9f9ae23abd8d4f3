package bloom

import (
	"math"
	"math/bits"

	"xtcprob/internal/bitset"
	"xtcprob/internal/fmath"
	"xtcprob/internal/mem"
)

// Info describes a filter as it is now.
type Info struct {
	Options
	Bits, BitsSet uint64
	Probes        uint32
	Keys          uint64 // an estimate; MaxUint64 once every bit is set
	RateNow       float64
	Bytes         uint64
}

// Info reads the whole filter.
func (f *Filter) Info() Info {
	info := Info{Options: f.options(), Bits: f.bits, Probes: f.probes, Bytes: f.block.Size()}
	m := float64(f.bits)
	// How fast keys use up clear bits: the logarithm of the share that one key leaves clear.
	decay := -float64(f.probes) / m
	if f.flags&Blocked != 0 {
		info.BitsSet, info.RateNow = f.surveyBlocks()
	} else {
		info.BitsSet = f.countBits()
		info.RateNow = power(float64(info.BitsSet)/m, f.probes)
	}
	info.Keys = math.MaxUint64
	if info.BitsSet < f.bits {
		info.Keys = fmath.RoundToCount(fmath.Log1p(-float64(info.BitsSet)/m) / decay)
	}
	return info
}

func (f *Filter) countBits() (set uint64) {
	var buffer mem.Snapshot
	for at := 0; at < len(f.words); {
		words := f.read(at, len(f.words), &buffer)
		set += bitset.Count(words)
		at += len(words)
	}
	return set
}

// surveyBlocks averages the rate block by block. The overall fill would understate it, because
// crowded blocks cause most false positives.
func (f *Filter) surveyBlocks() (set uint64, rate float64) {
	var buffer mem.Snapshot
	for at := 0; at < len(f.words); at += lanes {
		matches := uint64(1) // of the 64^lanes choices of bits
		for _, lane := range f.read(at, at+lanes, &buffer) {
			count := uint64(bits.OnesCount64(lane))
			set += count
			matches *= count
		}
		rate += float64(matches)
	}
	return set, rate / (1 << (6 * lanes)) / float64(f.bits/blockBits)
}
