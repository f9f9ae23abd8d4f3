package bloom

import (
	"math/bits"
	"sync/atomic"

	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

// In the classic layout, each probe may fall anywhere in the filter.

const remixMultiplier = 0xd1342543de82ef95

// remix gives the hash of the next probe. Plain double hashing, which only adds, makes small strict
// filters miss their rate hundreds of times over. The multiplier is Steele and Vigna's (2021).
func remix(h, increment uint64) uint64 { return h*remixMultiplier + increment }

// probe scales h to a bit of a filter of the given size. It returns the word and the place in it.
func probe(words []uint64, size, h uint64) (*uint64, uint64) {
	bit, _ := bits.Mul64(h, size)
	return mem.At(words, bit/64), bit % 64
}

func setProbe(words []uint64, size, h uint64) {
	word, bit := probe(words, size, h)
	*word |= 1 << bit
}

// readProbe returns a word whose lowest bit is the probed one.
func readProbe(words []uint64, size, h uint64) uint64 {
	word, bit := probe(words, size, h)
	return *word >> bit
}

func (t *table) addClassic(sum hashing.Sum) {
	words, size, h := t.words, t.bits, sum.First
	for range t.probes {
		setProbe(words, size, h)
		h = remix(h, sum.Second)
	}
}

// hasClassic branches once for four probes. Half the bits of a full filter are set, so a branch on
// one is a coin toss, while four turn away fifteen absent keys in sixteen.
func (t *table) hasClassic(sum hashing.Sum) bool {
	words, size, h := t.words, t.bits, sum.First
	left := t.probes
	for ; left >= 4; left -= 4 {
		all := readProbe(words, size, h)
		h = remix(h, sum.Second)
		all &= readProbe(words, size, h)
		h = remix(h, sum.Second)
		all &= readProbe(words, size, h)
		h = remix(h, sum.Second)
		all &= readProbe(words, size, h)
		h = remix(h, sum.Second)
		if all&1 == 0 {
			return false
		}
	}
	all := uint64(1)
	for ; left > 0; left-- {
		all &= readProbe(words, size, h)
		h = remix(h, sum.Second)
	}
	return all != 0
}

func (t *table) addClassicAtomic(sum hashing.Sum) {
	for i, h := uint32(0), sum.First; i < t.probes; i, h = i+1, remix(h, sum.Second) {
		word, bit := probe(t.words, t.bits, h)
		setAtomic(word, 1<<bit)
	}
}

func (t *table) hasClassicAtomic(sum hashing.Sum) bool {
	for i, h := uint32(0), sum.First; i < t.probes; i, h = i+1, remix(h, sum.Second) {
		if word, bit := probe(t.words, t.bits, h); atomic.LoadUint64(word)>>bit&1 == 0 {
			return false
		}
	}
	return true
}
