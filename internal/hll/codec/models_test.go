package codec

import (
	"math"
	"testing"
)

// chances returns the probability of each register value at a load of so many keys per register.
// Under a Poisson model the ranks are seen independently.
func chances(load float64) (p [256]float64) {
	seen := func(rank int) float64 {
		if rank < 1 {
			return 0
		}
		return -math.Expm1(-math.Ldexp(load, -rank))
	}
	p[0] = math.Exp(-load)
	for rank := 1; rank <= 61; rank++ {
		highest, one, two := seen(rank)*(1-seen(rank)), seen(rank-1), seen(rank-2)
		copy(p[4*(rank+2):], []float64{
			highest * (1 - one) * (1 - two), highest * (1 - one) * two, highest * one * (1 - two), highest * one * two,
		})
	}
	return p
}

func loadWithMean(want float64) float64 {
	low, high := 0.01, 1000.0
	for range 60 {
		middle, mean := math.Sqrt(low*high), 0.0
		for value, p := range chances(middle) {
			mean += float64(value) * p
		}
		if mean < want {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// bestFrequencies gives a slot to each value that is common enough to gain by it. Each further slot goes
// where it saves the most bits.
func bestFrequencies(mean int) (frequencies [modelWidth]uint16) {
	p, free := chances(loadWithMean(float64(mean)+0.5)), slots-1
	for value := range frequencies {
		if p[value] >= 1.0/(4*slots) {
			frequencies[value], free = 1, free-1
		}
	}
	for range free {
		best, bestGain := 0, 0.0
		for value, frequency := range frequencies {
			if gain := p[value] * math.Log1p(1/float64(frequency)); frequency > 0 && gain > bestGain {
				best, bestGain = value, gain
			}
		}
		frequencies[best]++
	}
	return frequencies
}

func TestModelsFollowFromTheory(t *testing.T) {
	for i := range models {
		if want := bestFrequencies(lowestMean + i); models[i] != want {
			t.Errorf("the model for mean %d should be %v", lowestMean+i, want)
		}
	}
}
