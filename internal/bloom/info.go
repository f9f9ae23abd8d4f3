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
	Keys          uint64 // an estimate; MaxUint64 once every bit of a stage is set
	RateNow       float64
	Bytes         uint64
}

// Info reads the whole filter. Its Probes are the newest stage's.
func (f *Filter) Info() Info {
	if f.set != nil {
		return f.fingerprintInfo()
	}
	info := Info{Options: f.Options(), Probes: f.probes, Bytes: f.bytesHeld()}
	keys, saturated := 0.0, false
	for i := range f.stageCount() {
		s := f.stageAt(i)
		set, rate := s.survey()
		// A key that an older stage seemed to hold never reached this one.
		reached := 1 - info.RateNow
		saturated = saturated || set == s.bits || reached <= 0
		if !saturated {
			keys += s.keysFor(set) / reached
		}
		info.Bits += s.bits
		info.BitsSet += set
		info.RateNow += float64(rate * reached)
	}
	info.Keys = math.MaxUint64
	if !saturated {
		info.Keys = fmath.RoundToCount(keys)
	}
	return info
}

func (f *Filter) bytesHeld() uint64 {
	bytes := uint64(len(f.mapping)) + f.newestBlock().Size()
	for s := f.older; s != nil; s = s.older {
		bytes += s.block.Size()
	}
	return bytes
}

// keysFor is the number of keys that would be expected to set that many bits, which are not all.
func (g geometry) keysFor(set uint64) float64 {
	m := float64(g.bits)
	// How fast keys use up clear bits: the logarithm of the fraction that one key leaves clear.
	decay := -float64(g.probes) / m
	return fmath.Log1p(-float64(set)/m) / decay
}

// survey counts the set bits, and finds the false-positive rate that they give.
func (t *table) survey() (set uint64, rate float64) {
	if t.blocked {
		return t.surveyBlocks()
	}
	set = t.countBits()
	return set, power(float64(set)/float64(t.bits), t.probes)
}

func (t *table) countBits() (set uint64) {
	var buffer mem.ReadBuffer
	for at := 0; at < len(t.words); {
		words := t.read(at, len(t.words), &buffer)
		set += bitset.Count(words)
		at += len(words)
	}
	return set
}

// surveyBlocks averages the rate block by block. The overall fill would understate it, because
// crowded blocks cause most false positives.
func (t *table) surveyBlocks() (set uint64, rate float64) {
	var buffer mem.ReadBuffer
	for at := 0; at < len(t.words); {
		words := t.read(at, len(t.words), &buffer)
		at += len(words)
		for ; len(words) >= lanes; words = words[lanes:] {
			lowSet, lowMatches := surveyLanes((*[lanes / 2]uint64)(words))
			highSet, highMatches := surveyLanes((*[lanes / 2]uint64)(words[lanes/2:]))
			set += uint64(lowSet + highSet)
			rate += float64(lowMatches * highMatches) // of the 64^lanes choices of bits
		}
	}
	return set, rate / (1 << (6 * lanes)) / float64(t.bits/blockBits)
}

// surveyLanes counts the set bits of half a block, and the ways to choose one of them in each lane.
func surveyLanes(half *[lanes / 2]uint64) (set, matches int64) {
	a, b := bits.OnesCount64(half[0]), bits.OnesCount64(half[1])
	c, d := bits.OnesCount64(half[2]), bits.OnesCount64(half[3])
	return int64(a + b + c + d), int64(a * b * (c * d))
}
