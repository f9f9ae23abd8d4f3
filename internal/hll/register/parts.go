package register

import (
	"math"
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

// The surprise that a cut needs, in log-likelihood.
const (
	// Certain cuts decide a count. Random keys have one in about one sketch in a million.
	Certain = 16
	// Suspected cuts decide an upper bound, since uneven keys only ever count too low.
	Suspected = 6
)

// Parts walks the parts of an array of registers, each of which has an even load.
type Parts struct {
	Surprise float64
	from, to int
}

// OnePart walks m registers that are known to be even.
func OnePart(m int) Parts { return Parts{to: m} }

// From returns the registers from index at to the end of their part, less any that must not be
// tallied. That can leave none. Calls must come in the order of their indexes.
func (p *Parts) From(registers []byte, at int) (from, to int) {
	if at >= p.to {
		var load float64
		p.from = at
		// A range of hashes that starts inside a register gives it only the low ranks. Among full
		// registers, that one would pull the estimate down.
		p.to, load = nextCut(registers, at, p.Surprise)
		if at > 0 && load > 2 && p.to > at+2 {
			p.from++
		}
	}
	return max(at, p.from), p.to
}

// ratios are the rises and falls in load that nextCut looks for.
var ratios = [...]float64{1.1, 1.4, 2.5, 12, 1 / 1.1, 1 / 1.4, 1 / 2.5, 1.0 / 12}

// nextCut returns the end of the part that starts at from, and its load. For each ratio it follows
// one possible cut, for as long as the load after it differs by that ratio (Page's CUSUM).
func nextCut(registers []byte, from int, surprise float64) (to int, load float64) {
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
