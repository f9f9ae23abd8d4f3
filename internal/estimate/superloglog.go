package estimate

import (
	"math"

	"xtcprob/internal/fmath"
)

const (
	// keptShare of the registers, those with the lowest ranks, make the estimate.
	keptShare = 0.7
	// The estimate has a bias of about 1% that repeats with each doubling of the
	// load. Below this precision it is lost in the noise, and is left in.
	minCorrectedPrecision = 10
	phases                = 128
)

func (t *Tally) superLogLog() Interval {
	mean, highestKept := t.trimmedMeanRank()
	scale := float64(superLogLogScale[t.tablePrecision()-MinPrecision])
	value := scale * t.registers() * fmath.Exp(mean*math.Ln2)
	if t.tablePrecision() >= minCorrectedPrecision {
		value *= periodicCorrectionAt(mean)
	}
	return t.linearIfSmall(score{cap: highestKept}, value)
}

func (t *Tally) trimmedMeanRank() (mean float64, highestKept int) {
	kept := int(keptShare * t.registers())
	sum := 0
	for u, wanted := 0, kept; wanted > 0 && u < len(t.Top); u++ {
		taken := min(int(t.Top[u]), wanted)
		sum += taken * u
		wanted -= taken
		highestKept = u
	}
	return float64(sum) / float64(kept), highestKept
}

func periodicCorrectionAt(meanRank float64) float64 {
	position := float64(meanRank * phases)
	whole := uint(position)
	before, after := float64(periodicCorrection[whole%phases]), float64(periodicCorrection[whole%phases+1])
	return before + float64((after-before)*(position-float64(whole)))
}
