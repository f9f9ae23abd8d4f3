package bloom

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/hashing"
	"xtcprob/internal/keys"
	"xtcprob/internal/mem"
	"xtcprob/internal/testkit"
)

var fixedSeeds = []Options{
	{Capacity: 100, Rate: 0.01},
	{Capacity: 60, Rate: 0.01, Flags: Blocked | Concurrent},
	{Capacity: 1, Rate: 1e-30, Hash: hashing.Murmur3, Seed: 9},
}

// readAll makes every kind of const call. Whatever the words hold, their export must be sound.
func readAll(t *testing.T, f *Filter) {
	if uint64(len(f.words))*8 != f.bytes() {
		t.Fatalf("%d words for %d bits", len(f.words), f.bits)
	}
	column := keys.OfStrings(strings.Fields("a few keys to look up"))
	f.Batch(Test, &column, nil)
	f.MayContain("key")
	if info := f.Info(); info.BitsSet > info.Bits || !(info.RateNow <= 1) {
		t.Errorf("%+v", info)
	}
	r := format.FromBuffer(testkit.Export(t, f))
	sameState(t, "copy", testkit.Keep(Restore(&r))(t), testkit.Keep(f.Copy())(t))
}

func addOne(t *testing.T, f *Filter) {
	f.Add("one more")
	if !f.MayContain("one more") {
		t.Error("lost a key")
	}
}

// mapBytes stands a copy in for the mapping, as files would slow the fuzzer.
func mapBytes(t *testing.T, data []byte, trusted bool) (*Filter, errs.Code) {
	image := aligned(t, uint64(len(data)))
	copy(image, data)
	f, code := FromMapping(image, trusted)
	if code == errs.OK {
		f.mapping = nil
	}
	return f, code
}

// A checked view or mapping takes exactly what import takes. A trusted one may take more.
func FuzzViewAndMap(f *testing.F) {
	growing := []Options{{Capacity: 5, Rate: 0.01, Flags: Grow}, {Capacity: 20, Rate: 0.1, Flags: Grow | Blocked}}
	for i, o := range slices.Concat(fixedSeeds, growing) {
		stored := testkit.Export(f, filled(f, o, 0, 50))
		f.Add(stored, uint8(i))
		f.Add(stored[:len(stored)-8], uint8(i))
	}
	f.Fuzz(func(t *testing.T, data []byte, shift uint8) {
		inputs := [][]byte{data}
		if len(data) >= format.HeaderSize {
			inputs = append(inputs, testkit.Seal(data))
		}
		for _, input := range inputs {
			r := format.FromBuffer(input)
			imported, want := Restore(&r)
			wantOfView := want
			if want == errs.OK {
				if imported.grows() {
					wantOfView = errs.Invalid
				}
				imported.Free()
			}
			shifted := append(make([]byte, shift%8, len(input)+8), input...)[shift%8:]
			for _, trusted := range []bool{false, true} {
				view, code := View(shifted, trusted, new(ViewStorage))
				if code != wantOfView && (!trusted || wantOfView == errs.OK) {
					t.Fatalf("view gives %d, and import %d", code, want)
				}
				if code == errs.OK {
					readAll(t, view)
				}
				mapped, code := mapBytes(t, input, trusted)
				if code != want && (!trusted || want == errs.OK) {
					t.Fatalf("map gives %d, and import %d", code, want)
				}
				if code == errs.OK {
					readAll(t, mapped)
					addOne(t, mapped)
					mapped.Free()
				}
			}
		}
	})
}

func aligned(t testing.TB, size uint64) []byte {
	_, memory, block := mem.New[byte](mem.Allocator{}, size)
	t.Cleanup(block.Free)
	return memory
}

func FuzzAttach(f *testing.F) {
	for _, o := range fixedSeeds {
		memory := aligned(f, Footprint(o))
		testkit.AddRange(testkit.Keep(NewIn(o, memory))(f), 0, 50)
		f.Add(bytes.Clone(memory), true)
	}
	f.Fuzz(func(t *testing.T, data []byte, seal bool) {
		memory := aligned(t, uint64(len(data)))
		copy(memory, data)
		if seal && len(data) >= format.HeaderSize {
			binary.LittleEndian.PutUint64(memory[56:], xxh3.Hash(memory[:56]))
		}
		filter, code := Attach(memory)
		if code == errs.Invalid || code == errs.Version {
			return
		}
		testkit.Keep(filter, code)(t)
		if format.HeaderSize+filter.bytes() > uint64(len(memory)) {
			t.Fatalf("%d bits in %d bytes", filter.bits, len(memory))
		}
		readAll(t, filter)
		addOne(t, filter)
	})
}

func TestStrayBitsOfATrustedViewDoNotSpread(t *testing.T) {
	o := Options{Capacity: 100, Rate: 0.01} // 959 bits in 120 bytes
	original, union := filled(t, o, 0, 100), filled(t, o, 0, 0)
	stored := testkit.Export(t, original)
	stored[format.HeaderSize+119] |= 0x80
	view, code := View(stored, true, new(ViewStorage))
	testkit.OK(t, code)
	testkit.OK(t, union.Merge(view))
	sameState(t, "view", view, original)
	if !slices.Equal(union.words, original.words) || view.Info().BitsSet != original.Info().BitsSet {
		t.Error("the bit was taken for part of the filter")
	}
}
