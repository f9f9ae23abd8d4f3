package prob_test

import (
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"xtcprob/prob"
)

var sharedOptions = prob.FilterOptions{Capacity: 100_000}

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "file") }

func mapPath(path string, trusted bool) (*prob.Filter, error) {
	file := must(os.Open(path))
	defer file.Close()
	return prob.MapFilter(file, trusted)
}

func filesBeside(path string) int { return len(must(os.ReadDir(filepath.Dir(path)))) }

// A writing is contents that a function writes.
type writing func(io.Writer) error

func (write writing) WriteTo(w io.Writer) (int64, error) { return 0, write(w) }

func TestSavedFiltersMapAndStayPrivate(t *testing.T) {
	path, grown := newPath(t), everyHandle(3000)
	for name, f := range everyFilter() {
		add(f, 0, 1000)
		check(t, prob.Save(path, f, prob.SaveOptions{}))
		for _, trusted := range []bool{false, true} {
			mapped := must(mapPath(path, trusted))
			add(mapped, 1000, 3000)
			runtime.GC()
			if !same(mapped, grown[name]) || !bytes.Equal(must(os.ReadFile(path)), must(f.MarshalBinary())) {
				t.Errorf("%s: the mapped filter or its file is wrong", name)
			}
			check(t, mapped.Close())
		}
	}
}

func TestMapFilterNamesTheFault(t *testing.T) {
	path, damaged := newPath(t), must(everyFilter()["classic"].MarshalBinary())
	damaged[100]++
	for want, data := range map[error][]byte{
		prob.ErrTruncated: nil, prob.ErrFormat: []byte("text"), prob.ErrDamaged: damaged,
		prob.ErrKind: must(new(prob.Sketch).MarshalBinary()),
	} {
		check(t, os.WriteFile(path, data, 0o600))
		expect(t, "MapFilter", errorOf(mapPath(path, false)), want)
	}
}

func TestFailedSaveLeavesTheOldFile(t *testing.T) {
	path := newPath(t)
	check(t, prob.Save(path, strings.NewReader("old"), prob.SaveOptions{}))
	expect(t, "Save", prob.Save(path, writing(func(w io.Writer) error {
		must(io.WriteString(w, "new"))
		must(os.Stat(filepath.Join(filepath.Dir(path), "chosen")))
		return errBroken
	}), prob.SaveOptions{Temp: "chosen"}), errBroken)
	expect(t, "a Temp that exists", prob.Save(path, new(prob.Sketch), prob.SaveOptions{Temp: "file"}), fs.ErrExist)
	expect(t, "a Temp elsewhere", prob.Save(path, new(prob.Sketch), prob.SaveOptions{Temp: "../t"}), prob.ErrOptions)
	expect(t, "a NUL", prob.Save(path+"\x00x", new(prob.Sketch), prob.SaveOptions{}), syscall.EINVAL)
	expect(t, "no folder", prob.Save(path+"s/x", new(prob.Sketch), prob.SaveOptions{}), fs.ErrNotExist)
	if string(must(os.ReadFile(path))) != "old" || filesBeside(path) != 1 {
		t.Error("the folder has changed")
	}
}

func TestNoSaveReplacesASharedFile(t *testing.T) {
	path := newPath(t)
	var worker *prob.Sketch
	expect(t, "a file made during the save", prob.Save(path, writing(func(io.Writer) (err error) {
		worker, err = prob.OpenSketch(path, &prob.SketchOptions{})
		return err
	}), prob.SaveOptions{}), prob.ErrShared)
	expect(t, "Force", prob.Save(path, new(prob.Filter), prob.SaveOptions{Force: true}), prob.ErrShared)
	add(worker, 0, 10)
	if must(prob.OpenSketch(path, nil)).Count() != 10 || filesBeside(path) != 1 {
		t.Error("the folder has changed")
	}
}

func TestHandlesShareAFile(t *testing.T) {
	filterPath, sketchPath := newPath(t), newPath(t)
	inParallel(4, func(index int) {
		for _, h := range []handle{must(prob.OpenFilter(filterPath, &sharedOptions)), must(prob.OpenSketch(sketchPath, &prob.SketchOptions{}))} {
			add(h, 25*index, 25*index+25)
			h.Close()
		}
	})
	var loaded prob.Filter
	check(t, readers["ReadFrom"](&loaded, append(must(os.ReadFile(filterPath)), "room to spare"...)))
	if !holds(&loaded, 0, 100) || !same(must(prob.OpenFilter(filterPath, nil)), &loaded) ||
		must(prob.OpenSketch(sketchPath, nil)).Count() != 100 {
		t.Error("keys are missing")
	}

	saved, private := newPath(t), newPath(t)
	check(t, prob.Save(saved, &loaded, prob.SaveOptions{}))
	check(t, os.WriteFile(private, must(os.ReadFile("../tests/golden/placed/hll-tokens-100.mem")), 0o600))
	for word, c := range map[string]struct{ got, want error }{
		"no such file": {errorOf(prob.OpenFilter(newPath(t), nil)), fs.ErrNotExist},
		"capacity":     {errorOf(prob.OpenFilter(newPath(t), &prob.FilterOptions{})), prob.ErrOptions},
		"sparse":       {errorOf(prob.OpenSketch(newPath(t), &prob.SketchOptions{Sparse: true})), prob.ErrOptions},
		"for 5 keys":   {errorOf(prob.OpenFilter(filterPath, &prob.FilterOptions{Capacity: 5})), prob.ErrMismatch},
		"seeds":        {errorOf(prob.OpenSketch(sketchPath, &prob.SketchOptions{Seed: 1})), prob.ErrMismatch},
		"CONCURRENT":   {errorOf(prob.OpenSketch(private, nil)), prob.ErrMismatch},
		"is a sketch":  {errorOf(prob.OpenFilter(sketchPath, nil)), prob.ErrKind},
		"saved file":   {errorOf(prob.OpenFilter(saved, nil)), prob.ErrFormat},
	} {
		expectNamed(t, word, c.got, c.want)
	}
}

// eachMapped runs the test with every kind of handle that has a file, and the numbers below 500.
func eachMapped(t *testing.T, test func(t *testing.T, h handle, path string)) {
	mapped := func(o prob.FilterOptions) func(string) handle {
		return func(path string) handle {
			check(t, prob.Save(path, must(prob.NewFilter(o)), prob.SaveOptions{}))
			return must(mapPath(path, true))
		}
	}
	for name, open := range map[string]func(string) handle{
		"shared filter": func(path string) handle { return must(prob.OpenFilter(path, &sharedOptions)) },
		"shared sketch": func(path string) handle { return must(prob.OpenSketch(path, &prob.SketchOptions{})) },
		"classic":       mapped(sharedOptions),
		"blocked":       mapped(prob.FilterOptions{Capacity: 100_000, Layout: prob.Blocked}),
		"growing":       mapped(prob.FilterOptions{}),
	} {
		t.Run(name, func(t *testing.T) {
			path := newPath(t)
			h := open(path)
			add(h, 0, 500)
			test(t, h, path)
		})
	}
}

// usesOf returns calls that all reach the memory of h. Each reports whether it met a lost file.
func usesOf(h handle) (uses []func() bool) {
	failing := func(call func() error) { uses = append(uses, func() bool { return call() != nil }) }
	batch := prob.Strings(numbers(1000, 1200))
	failing(func() error { h.AddString("new"); return h.Err() })
	failing(func() error { h.AddUint64(1); return h.Err() })
	failing(func() error { h.Clear(); return h.Err() })
	failing(func() error { return h.AddBatch(batch) })
	failing(func() error { return errorOf(h.MarshalBinary()) })
	failing(func() error { return errorOf(h.WriteTo(io.Discard)) })
	switch h := h.(type) {
	case *prob.Filter:
		failing(func() error { return errorOf(h.Clone()) })
		failing(func() error { return errorOf(h.TestAndAddBatch(batch, nil)) })
		uses = append(uses,
			func() bool { return h.MayContainString("absent") && h.MayContainUint64(2) },
			func() bool { return h.MayContainBatch(batch, make([]bool, 200)) == 200 },
			func() bool { return !h.TestAndAddString("0") },
			func() bool { return h.Info().BitsSet == 0 })
	case *prob.Sketch:
		failing(func() error { return new(prob.Sketch).Merge(h) })
		failing(func() error { return h.Merge(everyHandle(5)["zero sketch"].(*prob.Sketch)) })
		failing(func() error { return errorOf(h.Overlap(h)) })
		failing(func() error { return errorOf(h.Fold(4)) })
		failing(func() error { return errorOf(h.Value()) })
		uses = append(uses, func() bool { return h.Count() == 0 })
	}
	return uses
}

func TestCallsAfterCloseFail(t *testing.T) {
	eachMapped(t, func(t *testing.T, h handle, path string) {
		check(t, h.Close())
		for i, use := range usesOf(h) {
			if !use() {
				t.Errorf("call %d went ahead", i)
			}
		}
		expect(t, "Err", h.Err(), fs.ErrClosed)
		expect(t, "Close", h.Close(), fs.ErrClosed)
		if isMapped(path) {
			t.Error("the file is still mapped")
		}
	})
}

// Each call must be the first to meet the fault, so each gets a new file.
func TestTruncatedFileIsAnError(t *testing.T) {
	if !faultsHaveAddresses(t) {
		t.Skip("this emulator reports every SIGBUS at address 0")
	}
	for i := range max(len(usesOf(new(prob.Filter))), len(usesOf(new(prob.Sketch)))) {
		eachMapped(t, func(t *testing.T, h handle, path string) {
			check(t, os.Truncate(path, 0))
			if !usesOf(h)[i]() {
				t.Errorf("call %d went ahead", i)
			}
			expect(t, "Close", h.Close(), prob.ErrTruncated)
		})
	}
}

// No other call has met the fault, but the keys are gone.
func TestErrAndCloseFindATruncation(t *testing.T) {
	if !faultsHaveAddresses(t) {
		t.Skip("this emulator reports every SIGBUS at address 0")
	}
	for name, call := range map[string]func(handle) error{"Err": handle.Err, "Close": handle.Close} {
		eachMapped(t, func(t *testing.T, h handle, path string) {
			check(t, os.Truncate(path, 0))
			expect(t, name, call(h), prob.ErrTruncated)
		})
	}
}

// The rest of the page in which a file ends reads as zeros, and raises no fault.
func TestFileCutInsideAPageLosesNoKey(t *testing.T) {
	if !faultsHaveAddresses(t) {
		t.Skip("this emulator reports every SIGBUS at address 0")
	}
	for name, c := range map[string]struct {
		shared bool
		cut    int64
	}{"the last page": {false, 400}, "an earlier page": {false, 5000}, "a shared file": {true, 5000}} {
		path := newPath(t)
		f := must(prob.OpenFilter(path, &sharedOptions))
		add(f, 0, 5000)
		if !c.shared {
			path = newPath(t)
			check(t, prob.Save(path, f, prob.SaveOptions{}))
			f = must(mapPath(path, false))
		}
		check(t, os.Truncate(path, must(os.Stat(path)).Size()-c.cut))
		if !f.MayContainString("absent") || !holds(f, 0, 5000) {
			t.Errorf("%s: the filter still denies keys", name)
		}
		expect(t, name, f.Close(), prob.ErrTruncated)
	}
}

// Only a saved file ends in bytes that never change.
func TestMappedSharedFileMayFillUp(t *testing.T) {
	path := newPath(t)
	shared := must(prob.OpenFilter(path, &prob.FilterOptions{Capacity: 10, Layout: prob.Blocked}))
	mapped := must(mapPath(path, false))
	add(shared, 0, 5000)
	check(t, cmp.Or(mapped.Close(), shared.Close()))
}

func faultsHaveAddresses(t *testing.T) (have bool) {
	empty := must(os.Create(newPath(t)))
	defer empty.Close()
	page := must(syscall.Mmap(int(empty.Fd()), 0, 1, syscall.PROT_WRITE, syscall.MAP_SHARED))
	defer syscall.Munmap(page)
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _, have = recover().(interface{ Addr() uintptr }) }()
	page[0] = 1
	return false
}

// The first write of WriteTo is a sure moment within a call.
func TestCloseDuringACall(t *testing.T) {
	f := must(prob.OpenFilter(newPath(t), &sharedOptions))
	_, err := f.WriteTo(closingWriter{f})
	expect(t, "WriteTo", err, fs.ErrClosed)
}

type closingWriter struct{ io.Closer }

func (w closingWriter) Write(data []byte) (int, error) { return len(data), w.Close() }

func isMapped(path string) bool {
	return bytes.Contains(must(os.ReadFile("/proc/self/maps")), []byte(path))
}

func TestCollectorUnmapsAForgottenFile(t *testing.T) {
	path := newPath(t)
	s := must(prob.OpenSketch(path, &prob.SketchOptions{}))
	runtime.GC()
	if !isMapped(path) {
		t.Fatal("the file was unmapped too soon")
	}
	runtime.KeepAlive(s)
	for tries := 0; isMapped(path); tries++ {
		if tries == 3000 {
			t.Fatal("the file stays mapped")
		}
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
	}
}
