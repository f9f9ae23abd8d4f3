package hll

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"xtcprob/internal/keys"
	"xtcprob/internal/testkit"
)

func decimals(from, to int) (list []string) {
	for i := from; i < to; i++ {
		list = append(list, strconv.Itoa(i))
	}
	return list
}

// However the keys arrive, and however often, the tokens, the size in memory and the point of
// turning dense are those of adding each key once.
func TestSparseDependsOnItsKeysAlone(t *testing.T) {
	testkit.BothKernels(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(15, 16))
		for range 40 {
			o := Options{Precision: 7 + rng.IntN(7), Flags: Sparse}
			s, once, model := filled(t, o, 0, 0), filled(t, o, 0, 0), map[uint32]bool{}
			for n := 0; len(model) <= o.tokenLimit(); {
				// Steps stop at the limit, and then mostly bring repeats alone.
				from, to := rng.IntN(n+1), n+min(rng.IntN(n/2+5), o.tokenLimit()-len(model))
				if rng.IntN(4) == 0 {
					to++
				}
				switch list := decimals(from, to); rng.IntN(3) {
				case 0:
					testkit.AddRange(s, from, to)
				case 1:
					column := keys.OfStrings(list)
					s.AddBatch(&column)
				default:
					testkit.OK(t, s.Merge(filled(t, o, from, to)))
				}
				for _, key := range decimals(n, to) {
					once.Add(key)
					model[tokenOf(s.hasher.Key(key).First)] = true
				}
				n = to

				var snap snapshot
				testkit.OK(t, s.snapshot(&snap))
				tokens, ok := snap.tokens()
				if ok != (len(model) <= o.tokenLimit()) || ok && !slices.Equal(tokens, slices.Sorted(maps.Keys(model))) {
					t.Fatalf("precision %d has %d of %d tokens", o.Precision, len(tokens), len(model))
				}
				snap.free()
				if !slices.Equal(s.registers, once.registers) || s.Info().Bytes != once.Info().Bytes {
					t.Fatalf("precision %d, %d keys: %+v, not %+v", o.Precision, n, s.Info(), once.Info())
				}
			}
		}
	})
}
