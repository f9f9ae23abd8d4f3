// Package bloom is the Bloom filter.
package bloom

import (
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"xtcprob/internal/errs"
	"xtcprob/internal/fmath"
	"xtcprob/internal/mem"
)

// A Filter lives outside the Go heap, from New until Free.
type Filter struct {
	words  []uint64
	bits   uint64
	probes uint32
	block  mem.Block
}

// New sizes a filter to err at rate once it holds capacity keys.
func New(capacity uint64, rate float64) (*Filter, errs.Code) {
	if !(rate > 0 && rate < 1) {
		return nil, errs.Invalid
	}
	n := float64(max(capacity, 1))
	ideal := -n * fmath.Log(rate) / (math.Ln2 * math.Ln2)
	if ideal >= 1<<62 {
		return nil, errs.NoMemory
	}
	m := uint64(ideal)
	if float64(m) < ideal {
		m++
	}
	probes := max(1, fmath.RoundToCount(float64(float64(m)/n*math.Ln2)))
	m = max(m, 512)
	f, tail, block := mem.New[Filter]((m + 63) / 64 * 8)
	if f == nil {
		return nil, errs.NoMemory
	}
	f.words, f.bits, f.probes, f.block = mem.View[uint64](tail), m, uint32(probes), block
	return f, errs.OK
}

// Free releases the filter.
func (f *Filter) Free() { f.block.Free() }

func remix(h uint64) uint64 { return h*0xd1342543de82ef95 + 0x9e3779b97f4a7c15 }

// Add inserts key.
func (f *Filter) Add(key string) {
	h := xxh3.HashString(key)
	for range f.probes {
		bit, _ := bits.Mul64(h, f.bits)
		f.words[bit/64] |= 1 << (bit % 64)
		h = remix(h)
	}
}

// MayContain is false only for a key that was never added.
func (f *Filter) MayContain(key string) bool {
	h := xxh3.HashString(key)
	for range f.probes {
		bit, _ := bits.Mul64(h, f.bits)
		if f.words[bit/64]&(1<<(bit%64)) == 0 {
			return false
		}
		h = remix(h)
	}
	return true
}
