package core

import (
	"bytes"
	"errors"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func numbers(n int) []string {
	batch := make([]string, n)
	for i := range batch {
		batch[i] = strconv.Itoa(i)
	}
	return batch
}

// collect frees what nothing visible refers to, and then reuses memory of many sizes.
func collect() {
	debug.FreeOSMemory()
	var garbage [][]byte
	for size := 64; size < 1<<20; size += size / 8 {
		garbage = append(garbage, bytes.Repeat([]byte{0x55}, size))
	}
	runtime.GC()
	runtime.KeepAlive(garbage)
}

func exported(t *testing.T, contents Contents) []byte {
	var out bytes.Buffer
	check(t, contents.Export(&out))
	return out.Bytes()
}

func (s Stored) contents() Contents {
	if s.Filter != nil {
		return s.Filter
	}
	return s.Sketch
}

func TestNoOpenerKeepsTheCallersMemory(t *testing.T) {
	originals := []Stored{{Sketch: must(NewSketch(14, 0))}}
	check(t, originals[0].Sketch.Add(numbers(20000)))
	for _, layout := range []Layout{Classic, Blocked, Fingerprints} {
		filter := must(NewFilter(FilterOptions{Layout: layout, Grows: layout == Blocked, Capacity: 5000, Rate: 0.01}))
		check(t, filter.Add(numbers(20000)))
		originals = append(originals, Stored{Filter: filter})
	}
	path := filepath.Join(t.TempDir(), "saved")
	openers := map[string]func(data []byte) (Stored, error){
		"Import": Import,
		"Load":   func([]byte) (Stored, error) { return Load(path) },
		"Map":    func([]byte) (Stored, error) { return Map(path, false) },
		"Read": func(data []byte) (Stored, error) {
			stored, err := Read(bytes.NewReader(data))
			return stored, err
		},
	}
	for _, original := range originals {
		want := exported(t, original.contents())
		check(t, original.contents().Save(path, false))
		for name, open := range openers {
			data := bytes.Clone(want)
			opened := must(open(data))
			clear(data)
			collect()
			if !bytes.Equal(exported(t, opened.contents()), want) {
				t.Errorf("what %s opened changed in a collection", name)
			}
			opened.Free()
		}
		original.Free()
	}
}

func TestKeysSurviveCollectionsWhileAFilterGrows(t *testing.T) {
	for _, layout := range []Layout{Blocked, Fingerprints} {
		filter := must(NewFilter(FilterOptions{Layout: layout, Grows: true, Capacity: 100, Rate: 0.01}))
		defer filter.Free()
		for n := 100; n <= 100000; n *= 10 {
			check(t, filter.Add(numbers(n)))
			collect()
			if held := filter.Test(numbers(n), make([]byte, n)); held != n {
				t.Fatalf("%s holds %d of %d keys", layout, held, n)
			}
		}
	}
}

func TestAFilterBeyondAnyMemoryIsAnError(t *testing.T) {
	if _, err := NewFilter(FilterOptions{Layout: Classic, Capacity: 1e15, Rate: 0.01}); !errors.Is(err, ErrNoMemory) {
		t.Errorf("got %v", err)
	}
}

// The package's promise holds for the command only if nothing goes around it.
func TestNoOtherPackageImportsACore(t *testing.T) {
	importers := map[string]bool{}
	check(t, filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "vendor" {
			return fs.SkipDir
		}
		if err == nil && strings.HasSuffix(path, ".go") {
			for _, spec := range must(parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)).Imports {
				if name := spec.Path.Value; name == `"xtcprob/internal/bloom"` || name == `"xtcprob/internal/hll"` {
					importers[filepath.Dir(path)] = true
				}
			}
		}
		return err
	}))
	if len(importers) != 1 || !importers["../../internal/core"] {
		t.Errorf("the cores are imported by %v", importers)
	}
}
