// Package simulate makes up sketches of random keys, and measures the estimates
// on them. It serves tests and tools, not the library. All of it is seeded.
package simulate

import (
	"math"
	"math/rand/v2"

	"xtcprob/internal/estimate"
)

// Draw returns the tally of a sketch of exactly n keys, in a time that does not
// grow with n or the number of registers: it deals the keys out to ranks, and
// each rank's keys to the three kinds of register that would record them.
func Draw(random *rand.Rand, precision int, n float64) estimate.Tally {
	var keysOfRank [64]float64
	maxRank := 65 - precision
	for k := 1; k < maxRank && n > 0; k++ {
		// Drawing the keys that go on keeps small counts whole when n is beyond 2^53.
		higher := binomial(random, n, 0.5)
		keysOfRank[k], n = n-higher, higher
	}
	keysOfRank[maxRank] = n

	t := estimate.Tally{Precision: precision}
	t.Top[0] = 1 << precision
	for k := maxRank; k >= 1; k-- {
		keys, registers := keysOfRank[k], math.Ldexp(1, precision)
		for _, top := range [...]int{k + 2, k + 1, 0} {
			alike := float64(t.Top[top])
			if alike == 0 {
				continue
			}
			landed := binomial(random, keys, alike/registers)
			keys, registers = keys-landed, registers-alike
			hit := uint32(occupied(random, landed, alike))
			t.Seen[k] += hit
			if top == 0 {
				t.Top[k], t.Top[0] = hit, t.Top[0]-hit
			}
		}
	}
	return t
}

// occupied returns how many registers are hit by keys that fall at random.
func occupied(random *rand.Rand, keys, registers float64) float64 {
	most := min(keys, registers)
	if most <= 1 {
		return most
	}
	// The shortfall from the most is a sum of independent coin tosses, so the
	// binomial with its mean and variance is very close to it.
	logMiss := keys * math.Log1p(-1/registers)
	empty := registers * math.Exp(logMiss)
	mean := most + registers*math.Expm1(logMiss)
	if mean < 1e-9 {
		return most
	}
	crowding := math.Expm1(keys * math.Log1p(-1/((registers-1)*(registers-1))))
	variance := -empty*math.Expm1(logMiss) + empty*empty*(1-1/registers)*crowding
	trials := min(max(math.Round(mean*mean/math.Abs(mean-variance)), math.Ceil(mean)), most-1)
	return most - binomial(random, trials, mean/trials)
}

func binomial(random *rand.Rand, trials, chance float64) float64 {
	const normalFrom = 25 // the mean from which a bell curve will do
	mean := trials * chance
	switch {
	case mean <= 0:
		return 0
	case chance > 0.5:
		return trials - binomial(random, trials, 1-chance)
	case mean >= normalFrom:
		const roundingVariance = 1.0 / 12
		deviation := math.Sqrt(mean*(1-chance) - roundingVariance)
		return min(max(math.Round(mean+deviation*random.NormFloat64()), 0), trials)
	}
	count, odds := 0.0, chance/(1-chance)
	term := math.Exp(trials * math.Log1p(-chance))
	for rest := random.Float64() - term; rest > 0 && term > 0 && count < trials; rest -= term {
		term *= odds * (trials - count) / (count + 1)
		count++
	}
	return count
}
