package bloom

import (
	"math/bits"

	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

// In the classic layout, each probe may fall anywhere in the filter.

// remix gives the hash of the next probe. Plain double hashing, which only adds, makes small strict
// filters miss their rate hundreds of times over. The multiplier is Steele and Vigna's (2021).
func remix(h, increment uint64) uint64 { return h*0xd1342543de82ef95 + increment }

// probe scales h to a bit of a filter of the given size. It returns the word and the place in it.
func probe(words []uint64, size, h uint64) (*uint64, uint64) {
	bit, _ := bits.Mul64(h, size)
	return mem.At(words, bit/64), bit % 64
}

func (f *Filter) addClassic(sum hashing.Sum) {
	words, size, h := f.words, f.bits, sum.First
	for range f.probes {
		word, bit := probe(words, size, h)
		*word |= 1 << bit
		h = remix(h, sum.Second)
	}
}

func (f *Filter) hasClassic(sum hashing.Sum) bool {
	words, size, h := f.words, f.bits, sum.First
	for range f.probes {
		word, bit := probe(words, size, h)
		if *word>>bit&1 == 0 {
			return false
		}
		h = remix(h, sum.Second)
	}
	return true
}
