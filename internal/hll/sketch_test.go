package hll

import (
	"bytes"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"xtcprob/internal/hashing"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/keys"
	"xtcprob/internal/testkit"
)

var kinds = []Flags{0, Concurrent, Sparse}

func filled(t testing.TB, o Options, from, to int) *Sketch {
	s := testkit.Keep(New(o))(t)
	testkit.AddRange(s, from, to)
	return s
}

func sameState(t *testing.T, what string, a, b *Sketch) {
	t.Helper()
	if !bytes.Equal(testkit.Export(t, a), testkit.Export(t, b)) {
		t.Fatalf("%s: the states differ: %+v and %+v", what, a.Info(), b.Info())
	}
}

// registersFor returns the registers that the keys of s make, whatever its form.
func registersFor(t *testing.T, s *Sketch) []byte {
	live := filled(t, Options{Precision: s.precision(), Hash: s.hasher().Kind, Seed: s.seed, Flags: Concurrent}, 0, 0)
	testkit.OK(t, live.Merge(s))
	return live.live().registers
}

// randomSize favours the sizes at which a sketch changes form.
func randomSize(rng *rand.Rand, precision int) int {
	edges := []int{2, exactLimit, 1 << precision / 4, 1 << precision}
	return max(0, edges[rng.IntN(len(edges))]+rng.IntN(7)-3)
}

func TestMergedEqualsBuilt(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(5, 6))
		for range 200 {
			o := Options{Precision: 4 + rng.IntN(11), Flags: kinds[rng.IntN(3)]}
			n := randomSize(rng, o.Precision)
			var parts []*Sketch
			for from := 0; from < n; {
				to, part := from+1+rng.IntN(n-from), o
				if o.Flags != Sparse { // which a dense part would turn dense early
					part.Flags = kinds[rng.IntN(3)]
				}
				parts, from = append(parts, filled(t, part, from, to)), to
			}
			rng.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
			want, oneByOne, atOnce := filled(t, o, 0, n), filled(t, o, 0, 0), filled(t, o, 0, 0)
			for _, part := range parts {
				testkit.OK(t, oneByOne.Merge(part))
			}
			sameState(t, "Merge", oneByOne, want)

			var merger Merger
			testkit.OK(t, merger.Begin(atOnce, append(parts, atOnce), rng.IntN(5)))
			for stripe := range merger.Stripes {
				merger.MergeStripe(stripe)
			}
			testkit.OK(t, merger.Finish())
			sameState(t, "Merger", atOnce, want)
		}
	})
}

func TestFoldedEqualsBuilt(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for range 200 {
		high := Options{Precision: 4 + rng.IntN(12), Flags: kinds[rng.IntN(3)]}
		low := high
		low.Precision = 4 + rng.IntN(high.Precision-3)
		n := randomSize(rng, []int{low.Precision, high.Precision}[rng.IntN(2)])
		sameState(t, "Fold", testkit.Keep(filled(t, high, 0, n).Fold(low.Precision))(t), filled(t, low, 0, n))
	}
}

func TestBatchEqualsSingleAdds(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(9, 10))
		for range 200 {
			o := Options{Precision: 4 + rng.IntN(9), Flags: kinds[rng.IntN(3)], Hash: hashing.Kind(rng.IntN(5))}
			list := testkit.RandomKeys(rng, randomSize(rng, o.Precision))
			column := keys.OfStrings(list)
			single, batched := filled(t, o, 0, 0), filled(t, o, 0, 0)
			for _, key := range list {
				single.Add(key)
			}
			batched.AddBatch(&column)
			sameState(t, "AddBatch", batched, single)
		}
	})
}

func TestSparseAgreesWithDenseAtEverySize(t *testing.T) {
	o := Options{Precision: 11}
	dense, sparse := filled(t, o, 0, 0), filled(t, Options{Precision: o.Precision, Flags: Sparse}, 0, 0)
	for n := 1; n <= 600; n++ {
		dense.Add(strconv.Itoa(n))
		sparse.Add(strconv.Itoa(n))
		converted := filled(t, o, 0, 0)
		testkit.OK(t, converted.Merge(sparse))
		sameState(t, "converted", converted, dense)
		if n <= 512 && sparse.Count() != uint64(n) || n <= exactLimit && dense.Count() != uint64(n) {
			t.Fatalf("%d keys count as %d sparse and %d dense", n, sparse.Count(), dense.Count())
		}
	}
}

// Only a register's three highest ranks matter, so each is drawn by itself: with x keys per
// register, rank k has been seen with chance 1 - exp(-x/2^k).
func TestHugeCounts(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 12))
	s := filled(t, Options{Precision: 14}, 0, 200)
	for _, n := range []float64{5e9, 1e10, 1e14, 1e18} {
		for i := range s.ownRegisters() {
			s.ownRegisters()[i] = 0
			for k := 1; k <= 51; k++ {
				if rng.ExpFloat64() < math.Ldexp(n, -14-min(k, 50)) {
					register.Raise(s.ownRegisters(), uint64(i)<<50|1<<50>>k)
				}
			}
		}
		s.finishRegisters()
		if got := float64(s.Count()); math.Abs(got/n-1) > 3*0.76/128 {
			t.Errorf("%g keys count as %g", n, got)
		}
	}
	copy(s.ownRegisters(), bytes.Repeat([]byte{4*(51+2) + 3}, 1<<14))
	s.finishRegisters()
	if got := s.Count(); got != math.MaxUint64 {
		t.Errorf("full registers count as %d", got)
	}
}

func TestTokenGivesTheRegisterAtEveryPrecision(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		// Long runs of zeros, starting anywhere.
		hash := rng.Uint64()<<rng.IntN(65) | rng.Uint64()>>rng.IntN(65)
		token := tokenOf(hash)
		m := uint64(1) << (4 + rng.IntN(15))
		index, value := register.Split(hash, m)
		if i, r := register.Split(hashOf(token), m); i != index || r != value || !possibleToken(token) || tokenOf(hashOf(token)) != token {
			t.Fatalf("hash %x, %d registers", hash, m)
		}
	}
}

func decimals(from, to int) (list []string) {
	for i := from; i < to; i++ {
		list = append(list, strconv.Itoa(i))
	}
	return list
}

// However the keys arrive, and however often, the tokens, the size in memory and the point of
// turning dense are those of adding each key once.
func TestSparseDependsOnItsKeysAlone(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(15, 16))
		for range 40 {
			o := Options{Precision: 7 + rng.IntN(7), Flags: Sparse}
			s, once, model := filled(t, o, 0, 0), filled(t, o, 0, 0), map[uint32]bool{}
			for n := 0; len(model) <= s.tokenLimit(); {
				// Steps stop at the limit, and then mostly bring repeats alone.
				from, to := rng.IntN(n+1), n+min(rng.IntN(n/2+5), s.tokenLimit()-len(model))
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
					model[tokenOf(s.hasher().Key(key).First)] = true
				}
				n = to

				var snap snapshot
				testkit.OK(t, s.snapshot(&snap))
				tokens, ok := snap.tokens()
				if ok != (len(model) <= s.tokenLimit()) || ok && !slices.Equal(tokens, slices.Sorted(maps.Keys(model))) {
					t.Fatalf("precision %d has %d of %d tokens", o.Precision, len(tokens), len(model))
				}
				snap.free()
				if !slices.Equal(registersFor(t, s), registersFor(t, once)) || s.Info().Bytes != once.Info().Bytes {
					t.Fatalf("precision %d, %d keys: %+v, not %+v", o.Precision, n, s.Info(), once.Info())
				}
			}
		}
	})
}
