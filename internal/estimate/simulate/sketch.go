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
func (s Sketch) Add(hashes *rand.PCG, n int) {
	p := s.precision()
	for range n {
		hash := hashes.Uint64()
		s[hash>>(64-p)] |= 2 << min(bits.LeadingZeros64(hash<<p), 64-p)
	}
}

// Merge adds the keys of a sketch of the same precision.
func (s Sketch) Merge(other Sketch) {
	for i, ranks := range other {
		s[i] |= ranks
	}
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
