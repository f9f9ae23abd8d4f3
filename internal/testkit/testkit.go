// Package testkit holds what the Go tests of the filter and the sketch share.
package testkit

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/zeebo/xxh3"

	"xtcprob/internal/cpu"
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
)

// A Handle is a filter or a sketch.
type Handle interface {
	Add(key string)
	StoredSize() uint64
	Store(*format.Writer) errs.Code
	Free()
}

// Keep takes the results of a constructor that must succeed, and frees the handle after the test.
func Keep[S Handle](handle S, code errs.Code) func(testing.TB) S {
	return func(t testing.TB) S {
		t.Helper()
		OK(t, code)
		t.Cleanup(handle.Free)
		return handle
	}
}

// OK ends the test unless code is errs.OK.
func OK(t testing.TB, code errs.Code) {
	t.Helper()
	if code != errs.OK {
		t.Fatalf("got error %d", code)
	}
}

// AddRange adds the decimal numbers in [from, to).
func AddRange(handle Handle, from, to int) {
	for i := from; i < to; i++ {
		handle.Add(strconv.Itoa(i))
	}
}

// Export returns the stored form of a handle that nobody is adding to.
func Export(t testing.TB, handle Handle) []byte {
	t.Helper()
	stored := make([]byte, handle.StoredSize())
	w := format.ToBuffer(stored)
	OK(t, handle.Store(&w))
	if w.Size != uint64(len(stored)) {
		t.Fatalf("wrote %d bytes of %d promised", w.Size, len(stored))
	}
	return stored
}

// Seal appends the checksum of docs/format.md to a header and payload, and sets the payload size.
func Seal(body []byte) []byte {
	sealed := slices.Clone(body)
	binary.LittleEndian.PutUint64(sealed[24:], uint64(len(body)-64))
	sum := xxh3.Hash(sealed[:64])
	for piece := range slices.Chunk(sealed[64:], 1<<18) {
		sum = xxh3.HashSeed(piece, sum)
	}
	return binary.LittleEndian.AppendUint64(sealed, sum)
}

// EachKernel runs a test with each set of kernels that this CPU has, and with their Go twins.
func EachKernel(t *testing.T, test func(*testing.T)) {
	defer cpu.Use(cpu.Use(cpu.AllKernels))
	t.Run("vector", test)
	if cpu.HasAVX512() {
		cpu.Use(cpu.NoAVX512)
		t.Run("AVX2", test)
	}
	cpu.Use(cpu.NoKernels)
	t.Run("portable", test)
}

// FuzzRestore checks that an importer never panics, and that what it accepts is canonical and
// usable. Inputs are tried as they are and sealed, so that mutations get past the checksum.
func FuzzRestore[S Handle](f *testing.F, restore func(*format.Reader) (S, errs.Code), use func(S), seeds ...S) {
	for _, seed := range seeds {
		stored := Export(f, seed)
		f.Add(stored)
		f.Add(stored[:len(stored)-8])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		inputs := [][]byte{data}
		if len(data) >= 64 {
			inputs = append(inputs, Seal(data))
		}
		for _, input := range inputs {
			r := format.FromBuffer(input)
			handle, code := restore(&r)
			if code == errs.Invalid || code == errs.Version {
				continue
			}
			OK(t, code)
			if !bytes.Equal(Export(t, handle), input) {
				t.Error("accepted bytes that it would not write")
			}
			use(handle)
			handle.Add("one more")
			handle.Free()
		}
	})
}

// RandomBytes returns n bytes from rng.
func RandomBytes(rng *rand.Rand, n int) string {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(rng.Uint32())
	}
	return string(data)
}

// An Edit overwrites stored bytes from an offset on.
type Edit struct {
	At    int
	Bytes string
}

// Refuses checks that each edit makes the handle's stored form invalid, even with a right checksum.
func Refuses[S Handle](t *testing.T, restore func(*format.Reader) (S, errs.Code), handle S, edits map[string]Edit) {
	t.Helper()
	for name, edit := range edits {
		stored := Export(t, handle)
		copy(stored[edit.At:], edit.Bytes)
		r := format.FromBuffer(Seal(stored[:len(stored)-8]))
		if _, code := restore(&r); code != errs.Invalid {
			t.Errorf("%s: got %d", name, code)
		}
	}
}

// RandomKeys returns n keys, most of them short, and some too long for a kernel to hash.
func RandomKeys(rng *rand.Rand, n int) []string {
	list := make([]string, n)
	for i := range list {
		list[i] = RandomBytes(rng, rng.IntN(1+rng.IntN(200)))
	}
	return list
}
