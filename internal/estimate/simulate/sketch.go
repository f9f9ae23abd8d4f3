package simulate

import (
	"math/bits"
	"math/rand/v2"

	"xtcprob/internal/estimate"
)

// A Sketch is built key by key, from the definition: bit k of a register is set
// once it has seen rank k.
type Sketch []uint64

// NewSketch returns an empty sketch.
func NewSketch(precision int) Sketch { return make(Sketch, 1<<precision) }

func (s Sketch) precision() int { return bits.TrailingZeros(uint(len(s))) }

// Add adds n new keys.
func (s Sketch) Add(hashes *rand.PCG, n int) { s.addAbove(hashes, n, 0) }

// addAbove adds n keys whose ranks are above the given one.
func (s Sketch) addAbove(hashes *rand.PCG, n, rank int) {
	p := s.precision()
	for range n {
		hash := hashes.Uint64()
		s[hash>>(64-p)] |= 2 << min(rank+bits.LeadingZeros64(hash<<p), 64-p)
	}
}

// AddMany is Add in a time that does not grow with n. A rank that has 16 keys for each register
// misses one register in nine million, and is taken to hit them all.
func (s Sketch) AddMany(hashes *rand.PCG, n float64) {
	random, rank := rand.New(hashes), 0
	for ; n >= 32*float64(len(s)); rank++ {
		n = binomial(random, n, 0.5)
	}
	for i := range s {
		s[i] |= 2<<rank - 2
	}
	s.addAbove(hashes, int(n), rank)
}

// Tally counts what one-byte registers would remember: the highest rank, and the two below.
func (s Sketch) Tally() estimate.Tally {
	t := estimate.Tally{Precision: s.precision()}
	for _, ranks := range s {
		top := bits.Len64(ranks >> 1)
		t.Top[top]++
		for k := max(top-2, 1); k <= top; k++ {
			t.Seen[k] += uint32(ranks >> k & 1)
		}
	}
	return t
}
