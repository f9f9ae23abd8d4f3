package fingerprint

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"testing"

	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

// These tests measure cost as the lines that searches read, which no clock disturbs.

// linesToAdd is the mean over adding the sums to a new set. It also returns the set's size.
func linesToAdd(t *testing.T, sums []hashing.Sum) (lines float64, bytes uint64) {
	s := newSet(t, mem.Allocator{})
	for _, sum := range sums {
		index, value := split(sum)
		slots := s.parts[index].slots
		at := home(value, len(slots))
		for lines++; slots[(at+lineSlots-1)%uint64(len(slots))] != 0; at += lineSlots {
			lines++
		}
		s.Add(sum)
	}
	_, bytes = s.Size()
	return lines / float64(len(sums)), bytes
}

func TestKeysSortedOrSplitByAHashCostNoMore(t *testing.T) {
	const kept, shards = 30_000, 4 // 117 in a part, which is over 7 standard deviations from growing again
	usualLines, usualBytes := linesToAdd(t, randomSums(1, kept))
	keys := make([]string, kept*shards)
	for i := range keys {
		keys[i] = string(binary.LittleEndian.AppendUint64(nil, uint64(i)))
	}
	// Kind 0 stands for the _hash calls.
	hash := func(kind hashing.Kind, i int) hashing.Sum {
		if kind == 0 {
			return hashing.Hasher{}.ID(uint64(i))
		}
		return hashing.New(kind, 0).Key(keys[i])
	}
	type ranked struct {
		rank uint64
		key  int
	}
	order, sums := make([]ranked, len(keys)), make([]hashing.Sum, kept)
	for by := range hashing.FNV1a + 1 {
		for _, word := range []string{"first", "first, from its low end", "second", "second, from its low end"} {
			if word[0] == 's' && !by.Wide() {
				continue
			}
			for i := range order {
				sum := hash(by, i)
				order[i] = ranked{sum.First, i}
				if word[0] == 's' {
					order[i].rank = sum.Second
				}
				if len(word) > len("second") {
					order[i].rank = bits.Reverse64(order[i].rank)
				}
			}
			slices.SortFunc(order, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
			for _, own := range []hashing.Kind{0, hashing.XXH128, hashing.Murmur3} {
				for i := range sums {
					sums[i] = hash(own, order[i].key)
				}
				// The mean has a standard error of about 0.3%.
				if lines, bytes := linesToAdd(t, sums); lines > 1.02*usualLines || bytes != usualBytes {
					t.Errorf("hash %d, sorted by hash %d's %s: %.3f lines and %d bytes, against %.3f and %d",
						own, by, word, lines, bytes, usualLines, usualBytes)
				}
			}
		}
	}
}
