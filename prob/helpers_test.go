package prob_test

import (
	"bytes"
	"encoding"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync"
	"testing"

	"xtcprob/prob"
)

// A handle is a *Filter or a *Sketch.
type handle interface {
	Add(key []byte)
	AddString(key string)
	AddUint64(id uint64)
	AddBatch(keys prob.Batch) error
	Clear()
	Err() error
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
	io.WriterTo
	io.ReaderFrom
	io.Closer
}

var filterOptions = map[string]prob.FilterOptions{
	"default":         {},
	"classic":         {Capacity: 3000},
	"blocked":         {Capacity: 3000, Rate: 0.001, Layout: prob.Blocked, Seed: 7},
	"growing blocked": {Capacity: 10, Layout: prob.Blocked, Grow: true},
	"concurrent":      {Capacity: 3000, Concurrent: true, Hash: prob.Murmur3},
	"fingerprints":    {Layout: prob.Fingerprints},
}

var sketchOptions = map[string]prob.SketchOptions{
	"default sketch":    {},
	"small sketch":      {Precision: 4, Hash: prob.FNV1a},
	"sparse sketch":     {Precision: 12, Sparse: true, Seed: 7},
	"concurrent sketch": {Precision: 10, Concurrent: true, Hash: prob.XXH128},
}

func everyFilter() map[string]*prob.Filter {
	all := map[string]*prob.Filter{"zero": {}}
	for name, options := range filterOptions {
		all[name] = must(prob.NewFilter(options))
	}
	return all
}

func everySketch() map[string]*prob.Sketch {
	all := map[string]*prob.Sketch{"zero sketch": {}}
	for name, options := range sketchOptions {
		all[name] = must(prob.NewSketch(options))
	}
	return all
}

// everyHandle returns handles that hold the numbers below n.
func everyHandle(n int) map[string]handle {
	all := map[string]handle{}
	for name, f := range everyFilter() {
		all[name] = f
	}
	for name, s := range everySketch() {
		all[name] = s
	}
	for _, h := range all {
		add(h, 0, n)
	}
	return all
}

// zeroLike returns a zero value of the same type.
func zeroLike(h handle) handle {
	if _, isFilter := h.(*prob.Filter); isFilter {
		return new(prob.Filter)
	}
	return new(prob.Sketch)
}

func numbers(from, to int) (keys []string) {
	for i := from; i < to; i++ {
		keys = append(keys, strconv.Itoa(i))
	}
	return keys
}

func each[Key any](keys []Key, call func(Key)) {
	for _, key := range keys {
		call(key)
	}
}

func add(h handle, from, to int) { each(numbers(from, to), h.AddString) }

func inParallel(goroutines int, work func(index int)) {
	var all sync.WaitGroup
	for index := range goroutines {
		all.Add(1)
		go func() {
			defer all.Done()
			work(index)
		}()
	}
	all.Wait()
}

func holds(f *prob.Filter, from, to int) bool {
	return f.MayContainBatch(prob.Strings(numbers(from, to)), nil) == to-from
}

func same(a, b handle) bool { return bytes.Equal(must(a.MarshalBinary()), must(b.MarshalBinary())) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t testing.TB, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s: got the error %v, want %v", what, got, want)
	}
}

// expectNamed also looks for a word in the message.
func expectNamed(t testing.TB, word string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) || !strings.Contains(got.Error(), word) {
		t.Errorf("got the error %v, want %v with %q", got, want, word)
	}
}
