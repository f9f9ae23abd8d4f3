package register

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"xtcprob/internal/mem"
	"xtcprob/internal/testkit"
)

func weightOf(registers ...byte) (sum uint32) {
	for _, r := range registers {
		sum += uint32(r/4) + [4]uint32{0, 2, 1, 3}[r%4]
	}
	return sum
}

func alignedBytes(n int) []byte { return mem.View[byte](make([]uint64, n/8)) }

func TestSumBlocksMatchesTheDefinition(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(5, 6))
		for run := range 200 {
			registers := alignedBytes(16 << (run % 10))
			for i := range registers {
				registers[i] = byte(255 - rng.IntN(1+run*255/199))
			}
			var want []uint32
			var wantMost, most [3]uint32
			for block := range slices.Chunk(registers, blockSize) {
				want = append(want, weightOf(block...))
				for at := 0; at < len(block); at += 8 {
					for i := range wantMost {
						wantMost[i] = max(wantMost[i], weightOf(block[at:min(at+8<<i, len(block))]...))
					}
				}
			}
			got := make([]uint32, len(want))
			most[0], most[1], most[2] = sumBlocks(got, registers)
			if !slices.Equal(got, want) || most != wantMost {
				t.Fatalf("got %v and %v, want %v and %v", got, most, want, wantMost)
			}
		}
	})
}

// randomRegister draws a register that has had load random keys on average.
func randomRegister(rng *rand.Rand, load float64) (register byte) {
	for rank := 1; rank <= 40; rank++ {
		if rng.ExpFloat64() < math.Ldexp(load, -rank) {
			register = raised(uint(register), uint(4*(rank+LevelOffset)))
		}
	}
	return register
}

func TestSpreadCoversTheWeights(t *testing.T) {
	const samples = 20_000
	rng := rand.New(rand.NewPCG(1, 2))
	for load := 0.1; load < 300; load *= 1.6 {
		var sum, squares float64
		for range samples {
			weight := float64(weightOf(randomRegister(rng, load)))
			sum, squares = sum+weight/samples, squares+weight*weight/samples
		}
		// The standard error is at most 3%, at the lowest load, where the kurtosis is 18.
		if ratio := spreadOf(load, 1).variance / (squares - sum*sum); ratio < 0.91 || ratio > 1.25 {
			t.Errorf("load %.2f: the spread has %.2f times the variance", load, ratio)
		}
	}
}

// Each false alarm costs 100 counts, so one in 1,000 is the most that can be afforded.
func TestRandomKeysLookEven(t *testing.T) {
	const runs = 2000
	rng := rand.New(rand.NewPCG(1, 2))
	alarms, tries := 0.0, 0.0
	pool := make([]byte, 1<<15)
	for _, load := range []float64{0.03, 0.3, 1.5, 8, 30, 1000} {
		for i := range pool {
			pool[i] = randomRegister(rng, load)
		}
		for _, m := range []int{16, 64, 256, 1024} {
			registers := alignedBytes(m)
			for range runs {
				for i := range registers {
					registers[i] = pool[rng.Uint32()%(1<<15)]
				}
				tries++
				if !looksEven(registers, load*float64(m)) {
					alarms++
				}
			}
		}
	}
	if alarms > tries/1000 {
		t.Errorf("%v false alarms in %v sketches", alarms, tries)
	}
	t.Log(alarms, tries)
}
