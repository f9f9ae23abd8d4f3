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
	info := Info{Options: f.options(), Probes: f.probes, Bytes: uint64(len(f.mapping))}
	keys, saturated := 0.0, false
	for i := range f.stageCount() {
		s := f.stageAt(i)
		set, rate := s.survey()
		// A key that an older stage seemed to hold never reached this one.
		reached := 1 - info.RateNow
		if saturated = saturated || set == s.bits || reached <= 0; !saturated {
			keys += s.keysFor(set) / reached
		}
		info.Bits += s.bits
		info.BitsSet += set
		info.RateNow += float64(rate * reached)
		info.Bytes += s.block.Size()
	}
	info.Keys = math.MaxUint64
	if !saturated {
		info.Keys = fmath.RoundToCount(keys)
	}
	return info
}

// keysFor is the number of keys that would be expected to set that many bits, which are not all.
func (g geometry) keysFor(set uint64) float64 {
	m := float64(g.bits)
	// How fast keys use up clear bits: the logarithm of the share that one key leaves clear.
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
	var buffer mem.Snapshot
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
	var buffer mem.Snapshot
	for at := 0; at < len(t.words); at += lanes {
		matches := uint64(1) // of the 64^lanes choices of bits
		for _, lane := range t.read(at, at+lanes, &buffer) {
			count := uint64(bits.OnesCount64(lane))
			set += count
			matches *= count
		}
		rate += float64(matches)
	}
	return set, rate / (1 << (6 * lanes)) / float64(t.bits/blockBits)
}
