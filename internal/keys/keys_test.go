package keys

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"xtcprob/internal/hashing"
	"xtcprob/internal/testkit"
)

func start[T any](array []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(array)) }

func withOffsets[Offset int32 | int64](shape Shape, list []string) Column {
	offsets := []Offset{0}
	for i, key := range list {
		offsets = append(offsets, offsets[i]+Offset(len(key)))
	}
	return Column{Shape: shape, N: len(list), Data: start([]byte(strings.Join(list, "") + ".")), Offsets: start(offsets)}
}

// checkCursor slices the column and makes some rows null. The cursor must then give each other row's sum.
func checkCursor(t *testing.T, rng *rand.Rand, column Column, hasher hashing.Hasher, sums []hashing.Sum) {
	t.Helper()
	valid := bytes.Repeat([]byte{255}, len(sums)/8+1)
	if rng.IntN(2) == 0 {
		for range rng.IntN(4 * len(sums)) {
			valid[rng.IntN(len(valid))] &^= 1 << rng.IntN(8)
		}
		column.Valid = start(valid)
	}
	column.First = rng.IntN(20)
	column.N -= column.First + rng.IntN(20)
	var want, got []hashing.Sum
	wantRows, gotRows := make([]byte, column.N), bytes.Repeat([]byte{7}, column.N)
	for row := column.First; row < column.First+column.N; row++ {
		if valid[row/8]>>(row%8)&1 != 0 {
			want, wantRows[row-column.First] = append(want, sums[row]), byte(sums[row].First)
		}
	}
	if !column.WellFormed() {
		t.Fatalf("%+v is malformed", column)
	}
	var cursor Cursor
	var chunk hashing.Chunk
	cursor.Start(&column, hasher)
	for rows := cursor.Next(&chunk); rows.N > 0; rows = cursor.Next(&chunk) {
		var answers []byte
		for i := range chunk.Len {
			got, answers = append(got, chunk.Sum(i)), append(answers, byte(chunk.Sum(i).First))
		}
		rows.Answer(gotRows, answers)
	}
	if !slices.Equal(got, want) || !bytes.Equal(gotRows, wantRows) {
		t.Fatalf("%+v, %+v: the hashes or their rows differ", column, hasher)
	}
}

func checkList(t *testing.T, rng *rand.Rand, list []string, hasher hashing.Hasher) {
	t.Helper()
	sums := make([]hashing.Sum, len(list))
	for i, key := range list {
		sums[i] = hasher.Key(key)
	}
	checkCursor(t, rng, OfStrings(list), hasher, sums)
	checkCursor(t, rng, withOffsets[int32](Offsets32, list), hasher, sums)
	checkCursor(t, rng, withOffsets[int64](Offsets64, list), hasher, sums)
}

// Hasher.Key is package xxh3, so this checks the kernels against it at every length.
func TestCursorEqualsSingleHashes(t *testing.T) {
	const n = 200
	testkit.EachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		long := testkit.RandomBytes(rng, 1<<17)
		for _, hasher := range []hashing.Hasher{
			hashing.New(hashing.XXH3, 0), hashing.New(hashing.XXH3, rng.Uint64()), hashing.New(hashing.XXH3, math.MaxUint64),
			hashing.New(hashing.XXH128, 0), hashing.New(hashing.XXH128, rng.Uint64()), hashing.New(hashing.FNV1a, 0),
		} {
			for width := range hashing.LongestInline + 4 {
				packed, list, ids := testkit.RandomBytes(rng, n*width+1), testkit.RandomKeys(rng, n), make([]uint64, n)
				// The longest that a kernel takes has 3,072 bytes. The last two lengths overflow 8 and 16 bits.
				for _, length := range []int{129 + width, 3000 + width, 256 + width, 1<<16 + width} {
					list[rng.IntN(n)] = long[width:][:length]
				}
				var ofPacked, ofIDs [n]hashing.Sum
				for i := range n {
					ids[i] = rng.Uint64()
					ofPacked[i], ofIDs[i] = hasher.Key(packed[i*width:][:width]), hasher.ID(ids[i])
				}
				checkCursor(t, rng, Column{Shape: Fixed, N: n, Width: width, Data: start([]byte(packed))}, hasher, ofPacked[:])
				checkCursor(t, rng, Column{Shape: IDs, N: n, Data: start(ids)}, hasher, ofIDs[:])
				checkList(t, rng, list, hasher)
				if width%4 == 0 { // Chunks with no long key have kernels of their own.
					for i := range list {
						list[i] = testkit.RandomBytes(rng, rng.IntN(width+1))
					}
					checkList(t, rng, list, hasher)
				}
			}
		}
	})
}

// A chunk of such spans has a kernel of its own, which must notice any span that is different.
func TestSpansOfEightBytes(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	hasher := hashing.New(hashing.XXH3, rng.Uint64())
	for place := range hashing.ChunkSize {
		text := start([]byte(testkit.RandomBytes(rng, 16)))
		for _, odd := range []Span{{text, 8}, {text, 9}, {text, 0}, {nil, 8}, {text, math.MinInt + 8}} {
			var spans [hashing.ChunkSize]Span
			var want []uint64
			for i := range spans {
				spans[i] = Span{start([]byte(testkit.RandomBytes(rng, 8))), 8}
				if i == place {
					spans[i] = odd
				}
				if spans[i].IsKey() {
					want = append(want, hasher.Key(spans[i].Key()).First)
				}
			}
			var cursor Cursor
			var chunk hashing.Chunk
			cursor.Start(&Column{Shape: Spans, N: len(spans), Data: start(spans[:])}, hasher)
			cursor.Next(&chunk)
			if !slices.Equal(chunk.Firsts(), want) {
				t.Fatalf("%v at %d: the hashes differ", odd, place)
			}
		}
	}
}

func TestMalformedColumns(t *testing.T) {
	data := start(make([]uint64, 8))
	for name, column := range map[string]Column{
		"unknown shape":      {Shape: IDs + 1},
		"rows overflow":      {Shape: Fixed, First: math.MaxInt, N: 1, Data: data},
		"bytes overflow":     {Shape: Fixed, N: 4, Width: math.MaxInt / 2, Data: data},
		"no data":            {Shape: IDs, N: 1},
		"no offsets":         {Shape: Offsets32, N: 1, Data: data},
		"negative offset":    {Shape: Offsets32, N: 1, Data: data, Offsets: start([]int32{-1, 2})},
		"decreasing offsets": {Shape: Offsets64, N: 3, Data: data, Offsets: start([]int64{0, 2, 1, 3})},
		"offsets, no data":   {Shape: Offsets64, N: 1, Offsets: start([]int64{0, 2})},
	} {
		if column.WellFormed() {
			t.Errorf("%s: accepted", name)
		}
	}
}
