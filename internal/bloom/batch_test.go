package bloom

import (
	"bytes"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"xtcprob/internal/cpu"
	"xtcprob/internal/hashing"
	"xtcprob/internal/keys"
	"xtcprob/internal/testkit"
)

// withoutKernels makes a filter that only Go code probes.
func withoutKernels(t *testing.T, o Options) *Filter {
	defer cpu.Use(cpu.Use(cpu.NoKernels))
	return filled(t, o, 0, 0)
}

func TestKernelsEqualTheGoCode(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for probes := 1; probes <= 24; probes++ {
		for _, flags := range layouts {
			o := Options{Capacity: 100, Rate: math.Exp2(-float64(probes)), Seed: uint64(probes % 3 / 2), Flags: flags}
			if probes%5 == 0 {
				o.Hash = hashing.XXH128
			}
			fast, plain := filled(t, o, 0, 0), withoutKernels(t, o)
			// Overfilling makes keys miss at late probes as well as early ones.
			for i := range 400 {
				key := testkit.RandomBytes(rng, i%(hashing.LongestInline+5))
				if fast.MayContain(key) != plain.MayContain(key) {
					t.Fatalf("%+v: the answers differ for %x", o, key)
				}
				fast.Add(key)
				plain.Add(key)
				if !fast.MayContain(key) {
					t.Fatalf("%+v: lost %x", o, key)
				}
			}
			sameState(t, "kernels", fast, plain)
		}
	}
}

// Gathers are called directly, so that a CPU on which they are slow tests them too.
func TestGathersEqualTheGoCode(t *testing.T) {
	const n = 2008
	if !hasKernels || !cpu.HasKernels() {
		t.Skip("no kernels for this CPU")
	}
	rng := rand.New(rand.NewPCG(7, 8))
	for probes := 1; probes <= 24; probes++ {
		// The large filter's bit numbers are the highest that are gathered.
		for _, capacity := range []int{n / 3, cachedBits * 2 / 3 / probes} {
			f := withoutKernels(t, Options{Capacity: uint64(capacity), Rate: math.Exp2(-float64(probes))})
			hashes, got, want := make([]uint64, n), bytes.Repeat([]byte{7}, n), make([]byte, n)
			for i := range hashes {
				hashes[i] = rng.Uint64()
				if rng.IntN(8) != 0 {
					f.add(hashing.Sum{First: hashes[i], Second: hashing.Golden})
				}
			}
			for i, h := range hashes {
				want[i] = asByte(f.has(hashing.Sum{First: h, Second: hashing.Golden}))
			}
			if gatherProbes(&f.table, hashes, &got[0]) != bytes.Count(want, []byte{1}) || !bytes.Equal(got, want) {
				t.Errorf("%d probes, %d bits: the answers differ", f.probes, f.bits)
			}
		}
	}
}

// Only at the edge of a block do a hash's low bits help to choose it, and few keys fall there.
func TestHashesAtTheEdgesOfBlocks(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(11, 12))
		for _, capacity := range []uint64{1000, cachedBits / 11, cachedBits / 9} {
			o := Options{Capacity: capacity, Rate: 0.01, Flags: Blocked}
			single, batched := withoutKernels(t, o), filled(t, o, 0, 0)
			chunk, blocks := hashing.Chunk{Len: hashing.ChunkSize}, single.bits/blockBits
			for i := range chunk.Words {
				edge, _ := bits.Div64(rng.Uint64N(blocks), 0, blocks)
				chunk.Words[i] = edge + uint64(i%2)
				single.add(chunk.Sum(i))
			}
			batched.table.run(&task{action: Add, chunk: &chunk, ahead: new(hashing.Chunk), found: make([]byte, chunk.Len)})
			if !slices.Equal(single.words, batched.words) {
				t.Errorf("%d blocks: the bits differ", blocks)
			}
		}
	})
}

func singly(f *Filter, action Action, list []string) (results []byte) {
	for _, key := range list {
		switch action {
		case Add:
			f.Add(key)
		case Test:
			results = append(results, asByte(f.MayContain(key)))
		case TestAndAdd:
			results = append(results, asByte(f.TestAndAdd(key)))
		}
	}
	return results
}

// checkBatches gives one filter batches, and the other the same keys by single calls. Keys are drawn
// from the pool with repeats. The last lookups are mostly hits, and the first are not.
func checkBatches(t *testing.T, rng *rand.Rand, single, batched *Filter, pool []string, lengthLimit int) {
	t.Helper()
	for _, action := range []Action{Add, Test, TestAndAdd, TestAndAdd, Add, Add, Test} {
		list := make([]string, rng.IntN(lengthLimit))
		for i := range list {
			list[i] = pool[rng.IntN(len(pool))]
		}
		column, want := keys.OfStrings(list), singly(single, action, list)
		var got []byte
		if action != Add {
			got = bytes.Repeat([]byte{7}, len(list))
		}
		hits, code := batched.Batch(action, &column, got)
		testkit.OK(t, code)
		if hits != bytes.Count(want, []byte{1}) || !bytes.Equal(got, want) {
			t.Fatalf("%+v, action %d: the answers differ", batched.Options(), action)
		}
	}
	sameState(t, "batch", single, batched)
}

// Null rows and long keys give neighbouring chunks different numbers of keys to probe and to hash.
func TestBlockedBatchesWithGaps(t *testing.T) { testkit.EachKernel(t, checkBatchesWithGaps) }

func checkBatchesWithGaps(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for trial := range 200 {
		o := Options{Capacity: 300, Rate: 0.01, Flags: Blocked, Seed: uint64(trial % 2)}
		single, batched, pool := withoutKernels(t, o), filled(t, o, 0, 0), testkit.RandomKeys(rng, 400)
		for _, action := range []Action{Add, Test, TestAndAdd} {
			list, valid := make([]string, 1+rng.IntN(400)), bytes.Repeat([]byte{255}, 50)
			want, got := make([]byte, len(list)), bytes.Repeat([]byte{7}, len(list))
			for range trial {
				valid[rng.IntN(len(valid))] &^= 1 << rng.IntN(8)
			}
			for i := range list {
				list[i] = pool[rng.IntN(len(pool))]
				if valid[i/8]>>(i%8)&1 != 0 {
					copy(want[i:], singly(single, action, list[i:i+1]))
				}
			}
			column := keys.OfStrings(list)
			column.Valid = unsafe.Pointer(&valid[0])
			hits := batched.Many(action, &column, got)
			if hits != bytes.Count(want, []byte{1}) || action != Add && !bytes.Equal(got, want) {
				t.Fatalf("trial %d, action %d: the answers differ", trial, action)
			}
		}
		sameState(t, "gaps", single, batched)
	}
}

func TestBatchesEqualSingleCalls(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 4))
		for range 300 {
			pool := testkit.RandomKeys(rng, 1+rng.IntN(600))
			o := Options{
				Capacity: uint64(len(pool) / 2), Rate: math.Exp2(-1 - 12*rng.Float64()),
				Flags: layouts[rng.IntN(4)], Hash: hashing.Kind(rng.IntN(3)), Seed: rng.Uint64N(2) * rng.Uint64(),
			}
			if rng.IntN(10) == 0 {
				o.Capacity = cachedBits / uint64(-math.Log2(o.Rate)) // large enough to prefetch
			}
			checkBatches(t, rng, withoutKernels(t, o), filled(t, o, 0, 0), pool, 2*len(pool))
		}
	})
}
