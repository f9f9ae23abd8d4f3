package prob_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"xtcprob/prob"
)

// The flags of include/xtc_prob.h.
const concurrentFlag, blockedFlag, sparseFlag, growFlag, fingerprintsFlag = 1, 2, 4, 8, 16

// The C program is for the library's CPU, so under GOARCH this also compares two CPUs.
func TestCAndGoWriteTheSameBytes(t *testing.T) {
	library := must(filepath.Abs(cmp.Or(os.Getenv("LIB_DIR"), "../build")))
	if _, err := os.Stat(filepath.Join(library, "libxtc_prob.so")); err != nil {
		t.Skip("make has not built the C library")
	}
	twin := filepath.Join(t.TempDir(), "twin")
	compile := exec.Command("sh", "-c", `${CC:-cc} -o "$1" testdata/twin.c -I../include -L"$2" -Wl,-rpath,"$2" -lxtc_prob`,
		"sh", twin, library)
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	rng := rand.New(rand.NewPCG(1, 2))
	var steps bytes.Buffer
	var names []string
	var written [][]byte
	for i := range 200 {
		start := randomFilter
		if i%2 == 1 {
			start = randomSketch
		}
		h, name := start(rng, &steps)
		addRandomKeys(t, rng, h, &steps)
		stored := must(h.MarshalBinary())
		if s, isSketch := h.(*prob.Sketch); isSketch {
			stored = must(s.AppendPacked(stored))
		}
		steps.WriteString("e\n")
		names, written = append(names, name), append(written, stored)
	}
	run := exec.Command(twin)
	run.Stdin = &steps
	theirs := must(run.Output())
	for i, ours := range written {
		var ok bool
		if theirs, ok = bytes.CutPrefix(theirs, ours); !ok {
			t.Fatalf("case %d differs: %s", i, names[i])
		}
	}
}

func randomFilter(rng *rand.Rand, steps io.Writer) (handle, string) {
	for {
		o := prob.FilterOptions{
			Capacity: oftenZero(rng, 1+rng.Uint64N(3000)), Rate: oftenZero(rng, math.Pow(10, -0.1-6*rng.Float64())),
			Layout: prob.Layout(rng.IntN(3)), Grow: rng.IntN(3) == 0, Concurrent: rng.IntN(3) == 0,
			Hash: prob.Hash(rng.IntN(5)), Seed: oftenZero(rng, rng.Uint64()),
		}
		if f, err := prob.NewFilter(o); err == nil {
			flags := []int{0, blockedFlag, fingerprintsFlag}[o.Layout] | flagIf(o.Grow, growFlag) | flagIf(o.Concurrent, concurrentFlag)
			fmt.Fprintln(steps, "f", o.Capacity, o.Rate, o.Seed, int(o.Hash), flags)
			return f, fmt.Sprintf("%+v", o)
		}
	}
}

func randomSketch(rng *rand.Rand, steps io.Writer) (handle, string) {
	mode := rng.IntN(3)
	o := prob.SketchOptions{
		Precision: oftenZero(rng, 4+rng.IntN(15)), Sparse: mode == 1, Concurrent: mode == 2,
		Hash: prob.Hash(rng.IntN(5)), Seed: oftenZero(rng, rng.Uint64()),
	}
	fmt.Fprintln(steps, "s", o.Precision, 0, o.Seed, int(o.Hash), flagIf(o.Sparse, sparseFlag)|flagIf(o.Concurrent, concurrentFlag))
	return must(prob.NewSketch(o)), fmt.Sprintf("%+v", o)
}

func oftenZero[T any](rng *rand.Rand, value T) (zero T) {
	if rng.IntN(4) == 0 {
		return zero
	}
	return value
}

func flagIf(wanted bool, flag int) int {
	if wanted {
		return flag
	}
	return 0
}

// addRandomKeys takes every way of adding in turn, where C makes only single calls.
func addRandomKeys(t *testing.T, rng *rand.Rand, h handle, steps *bytes.Buffer) {
	most := 1 << rng.IntN(10)
	for way := range 6 {
		var texts []string
		var keys [][]byte
		var ids []uint64
		for range rng.IntN(most) {
			if way < 2 {
				ids = append(ids, rng.Uint64()>>rng.IntN(64))
				fmt.Fprintln(steps, "i", ids[len(ids)-1])
				continue
			}
			key := make([]byte, rng.IntN(1+rng.IntN(1+rng.IntN(1<<rng.IntN(11)))))
			steps.WriteString("k " + strconv.Itoa(len(key)))
			for i := range key {
				key[i] = byte(rng.Uint32())
				steps.WriteString(" " + strconv.Itoa(int(key[i])))
			}
			steps.WriteByte('\n')
			keys, texts = append(keys, key), append(texts, string(key))
		}
		switch way {
		case 0:
			check(t, h.AddBatch(prob.Uint64s(ids)))
		case 1:
			each(ids, h.AddUint64)
		case 2:
			check(t, h.AddBatch(prob.Bytes(keys)))
		case 3:
			check(t, h.AddBatch(prob.Strings(texts)))
		case 4:
			each(keys, h.Add)
		case 5:
			each(texts, h.AddString)
		}
	}
}
