package bloom

import (
	"math"

	"xtcprob/internal/fmath"
	"xtcprob/internal/hashing"
)

const (
	// minBits is one cache line. Smaller filters vary so much that they miss their rate.
	minBits = 512
	// maxBits is beyond any memory, and keeps sizes clear of overflow.
	maxBits = 1 << 62
	// maxProbes is one more than the smallest float64 rate needs.
	maxProbes = 1075
	// blockedMargin keeps a blocked filter's measured rate under its target, not around it.
	blockedMargin = 0.95
)

type geometry struct {
	bits   uint64
	probes uint32
}

func (g geometry) bytes() uint64 { return (g.bits + 63) / 64 * 8 }

func (g geometry) validFor(flags Flags) bool {
	if flags&Blocked != 0 && (g.probes != lanes || g.bits%blockBits != 0) {
		return false
	}
	return g.bits >= minBits && g.bits <= maxBits && g.probes >= 1 && g.probes <= maxProbes
}

// defaultHash widens the hash where 64-bit collisions alone would be a sixteenth of the rate.
func defaultHash(capacity uint64, rate float64) hashing.Kind {
	if float64(capacity) > rate*(1<<60) {
		return hashing.XXH128
	}
	return hashing.XXH3
}

func classicGeometry(n, rate float64) (geometry, bool) {
	if rate > 0.5 {
		// The usual formula assumes less than one probe here. With one, the rate is the fraction of set bits.
		m, ok := ceiling(-n / fmath.Log1p(-rate))
		return geometry{max(m, minBits), 1}, ok
	}
	m, ok := ceiling(-n * fmath.Log(rate) / (math.Ln2 * math.Ln2))
	k := max(1, fmath.RoundToCount(float64(float64(m)/n*math.Ln2)))
	return geometry{max(m, minBits), uint32(k)}, ok
}

// blockedGeometry bisects, on a log scale, for the most keys per block that still meet the rate.
func blockedGeometry(n, rate float64) (geometry, bool) {
	meets, misses := 1.0/maxBits, float64(blockBits)
	for range 24 {
		most, ok := ceiling(n / meets)
		if fewest, _ := ceiling(n / misses); ok && fewest == most {
			break // No further step can change the size.
		}
		load := math.Sqrt(meets * misses)
		if blockedRate(load) <= blockedMargin*rate {
			meets = load
		} else {
			misses = load
		}
	}
	blocks, ok := ceiling(n / meets)
	return geometry{blocks * blockBits, lanes}, ok && blocks <= maxBits/blockBits
}

// blockedRate is the false-positive rate when the keys in a block are Poisson with mean load.
func blockedRate(load float64) (rate float64) {
	chance, filled := fmath.Exp(-load), 0.0
	for keys := 1.0; keys < float64(2*load)+40; keys++ {
		chance = float64(chance * (load / keys))
		filled += float64((1 - filled) / 64)
		rate += float64(chance * power(filled, lanes))
	}
	return rate
}

func ceiling(x float64) (uint64, bool) {
	if !(x < maxBits) {
		return 0, false
	}
	whole := uint64(x)
	if float64(whole) < x {
		whole++
	}
	return whole, true
}

func power(base float64, exponent uint32) float64 {
	result := 1.0
	for ; exponent > 0; exponent /= 2 {
		if exponent%2 == 1 {
			result *= base
		}
		base *= base
	}
	return result
}
