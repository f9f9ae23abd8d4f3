package keys

import (
	"math/rand/v2"
	"os"
	"slices"
	"syscall"
	"testing"
	"unsafe"

	"xtcprob/internal/hashing"
	"xtcprob/internal/testkit"
)

// fenced returns random bytes between two pages that nothing may read.
func fenced(t *testing.T, rng *rand.Rand) []byte {
	const size = 64 << 10
	page := os.Getpagesize()
	all, err := syscall.Mmap(-1, 0, size+2*page, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { syscall.Munmap(all) })
	inside := all[page:][:size]
	if err := syscall.Mprotect(inside, syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	copy(inside, testkit.RandomBytes(rng, size))
	return inside
}

// The C suite has such tests too, but it reaches only the best kernels that a CPU has.
func TestKernelsReadNothingBesideTheKeys(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	memory := fenced(t, rng)
	atEdge := func(size, side int) unsafe.Pointer { return start(memory[side%2*(len(memory)-size):]) }
	testkit.EachKernel(t, func(t *testing.T) {
		for _, hasher := range []hashing.Hasher{hashing.New(hashing.XXH3, 0), hashing.New(hashing.XXH128, 0)} {
			for width := range 300 {
				spans := make([]Span, 41+2*rng.IntN(40)) // An odd number never fills its last vector.
				for i := range spans {
					length := width - rng.IntN(width/2+1)
					spans[i] = Span{atEdge(length, i), length}
				}
				checkEveryRow(t, Column{Shape: Spans, N: len(spans), Data: start(spans)}, hasher)
				for side := range 2 {
					checkEveryRow(t, Column{Shape: Fixed, N: len(spans), Width: width, Data: atEdge(len(spans)*width, side)}, hasher)
					checkEveryRow(t, Column{Shape: IDs, N: len(spans), Data: atEdge(len(spans)*8, side)}, hasher)
				}
			}
		}
	})
}

func checkEveryRow(t *testing.T, column Column, hasher hashing.Hasher) {
	t.Helper()
	var want, got []uint64
	for row := range column.N {
		if column.Shape == IDs {
			want = append(want, hasher.ID(*element[uint64](column.Data, row)).First)
		} else {
			want = append(want, hasher.Key(column.span(row).Key()).First)
		}
	}
	var cursor Cursor
	var chunk hashing.Chunk
	for cursor.Start(&column, hasher); cursor.Next(&chunk).N > 0; {
		got = append(got, chunk.Firsts()...)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%+v, %+v: the hashes differ", column, hasher)
	}
}
