package prob_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"xtcprob/internal/testkit"
	"xtcprob/prob"
)

// readers are the two ways to take stored bytes.
var readers = map[string]func(handle, []byte) error{
	"UnmarshalBinary": handle.UnmarshalBinary,
	"ReadFrom": func(h handle, data []byte) error {
		n, err := h.ReadFrom(iotest.DataErrReader(iotest.HalfReader(bytes.NewReader(data))))
		if err == nil && n != int64(len(data)) {
			return errors.New("a wrong number of bytes")
		}
		return err
	},
}

func goldenFiles(t testing.TB) map[string][]byte {
	files := map[string][]byte{}
	check(t, filepath.WalkDir("../tests/golden", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) != ".go" && filepath.Ext(path) != ".tsv" {
			files[path], err = os.ReadFile(path)
		}
		return err
	}))
	if len(files) < 33 {
		t.Fatalf("found only %d golden files", len(files))
	}
	return files
}

// A file holds the numbers below the one that its name ends in.
func TestEveryGoldenFileOpens(t *testing.T) {
	for path, data := range goldenFiles(t) {
		extension := filepath.Ext(path)
		keys := must(strconv.Atoi(strings.TrimSuffix(path[strings.LastIndex(path, "-")+1:], extension)))
		header := must(prob.Peek(data[:min(len(data), 64)]))
		if header.IsFilter != strings.Contains(path, "bloom-") || header.Packed != (extension == ".packed") ||
			header.Shared != (extension == ".mem") {
			t.Fatalf("%s: %+v", path, header)
		}
		for way, read := range readers {
			var f prob.Filter
			var s prob.Sketch
			var again []byte
			if header.IsFilter {
				check(t, read(&f, data))
				again = must(f.MarshalBinary())
				if !holds(&f, 0, keys) || f.Info().FilterOptions != header.Filter {
					t.Errorf("%s of %s: %+v", way, path, f.Info())
				}
			} else {
				check(t, read(&s, data))
				again = must(s.MarshalBinary())
				limit := 4 * 0.76 / math.Sqrt(float64(int(1)<<header.Sketch.Precision))
				if math.Abs(float64(s.Count())-float64(keys)) > limit*float64(keys) || s.Info().SketchOptions != header.Sketch {
					t.Errorf("%s of %s: counts %d, and is %+v", way, path, s.Count(), s.Info())
				}
			}
			if header.Packed {
				again = must(s.AppendPacked(nil))
			}
			if !header.Shared && !bytes.Equal(again, data) {
				t.Errorf("%s of %s: changed by a round trip", way, path)
			}
		}
	}
}

func TestStreamsCarryWhatMarshalBinaryGives(t *testing.T) {
	all := everyHandle(40_000) // so that fingerprints take several chunks
	all["large"] = must(prob.NewFilter(prob.FilterOptions{Capacity: 1e6}))
	for name, h := range all {
		var stream bytes.Buffer
		if n := must(h.WriteTo(&stream)); n != int64(stream.Len()) || !bytes.Equal(stream.Bytes(), must(h.MarshalBinary())) {
			t.Errorf("%s: WriteTo gives other bytes", name)
		}
		loaded := zeroLike(h)
		must(loaded.ReadFrom(&stream))
		if !same(loaded, h) {
			t.Errorf("%s: changed by a round trip", name)
		}
	}
}

func TestBadBytesAreRefusedWithTheirCause(t *testing.T) {
	for name, h := range everyHandle(500) {
		good := must(h.MarshalBinary())
		edited := func(at int, value byte) []byte {
			data := slices.Clone(good)
			data[at] ^= value
			return data
		}
		var otherKind handle = new(prob.Filter)
		if must(prob.Peek(good)).IsFilter {
			otherKind = new(prob.Sketch)
		}
		for what, c := range map[string]struct {
			data []byte
			want error
		}{
			"nothing":         {nil, prob.ErrTruncated},
			"text":            {[]byte("a line of text\n"), prob.ErrFormat},
			"half a header":   {good[:32], prob.ErrTruncated},
			"a header":        {good[:64], prob.ErrTruncated},
			"a byte less":     {good[:len(good)-1], prob.ErrTruncated},
			"a byte more":     {append(slices.Clone(good), 0), prob.ErrDamaged},
			"a flipped bit":   {edited(len(good)-9, 1), prob.ErrDamaged},
			"a damaged kind":  {edited(10, 64), prob.ErrDamaged},
			"a later kind":    {testkit.Seal(edited(10, 64)[:len(good)-8]), prob.ErrVersion},
			"a later version": {edited(8, 64), prob.ErrVersion},
			"the other kind":  {must(otherKind.MarshalBinary()), prob.ErrKind},
		} {
			for way, read := range readers {
				expect(t, name+", "+way+" of "+what, read(h, c.data), c.want)
			}
		}
		if !bytes.Equal(must(h.MarshalBinary()), good) {
			t.Errorf("%s: changed by a call that failed", name)
		}
	}
}

func TestLaterEncodingIsNotTakenForDamage(t *testing.T) {
	data := must(new(prob.Sketch).MarshalBinary())
	data[40] = 15
	data = testkit.Seal(data[:len(data)-8])
	expect(t, "Peek", errorOf(prob.Peek(data)), prob.ErrVersion)
	for way, read := range readers {
		expect(t, way, read(new(prob.Sketch), data), prob.ErrVersion)
		expect(t, way+" as a filter", read(new(prob.Filter), data), prob.ErrKind)
	}
}

type fullWriter struct{ room int }

var errBroken = errors.New("broken")

func (w *fullWriter) Write(data []byte) (int, error) {
	n := min(len(data), w.room)
	w.room -= n
	if n < len(data) {
		return n, errBroken
	}
	return n, nil
}

func TestErrorsOfStreamsComeBack(t *testing.T) {
	for name, h := range everyHandle(500) {
		good := must(h.MarshalBinary())
		for _, at := range []int{0, 65, len(good) - 1} {
			if n, err := h.WriteTo(&fullWriter{at}); n != int64(at) || err != errBroken {
				t.Errorf("%s: wrote %d bytes of %d, and got %v", name, n, at, err)
			}
			_, err := h.ReadFrom(io.MultiReader(bytes.NewReader(good[:at+1]), iotest.ErrReader(errBroken)))
			expect(t, name, err, errBroken)
		}
	}
}

// headerOfFilter is that of a classic filter of so many bytes.
func headerOfFilter(size uint64) []byte {
	header := must(must(prob.NewFilter(prob.FilterOptions{Capacity: 10})).MarshalBinary())[:64]
	binary.LittleEndian.PutUint64(header[24:], size)
	binary.LittleEndian.PutUint64(header[32:], 8*size)
	return header
}

type zeros struct{}

func (zeros) Read(space []byte) (int, error) {
	clear(space)
	return len(space), nil
}

func TestStoredSizeIsNotTakenOnTrust(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for way, read := range readers {
		expect(t, way, read(new(prob.Filter), append(headerOfFilter(1<<30), make([]byte, 1<<19)...)), prob.ErrTruncated)
	}
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 1<<24 {
		t.Errorf("half a megabyte of input took %d bytes", taken)
	}
	_, err := new(prob.Filter).ReadFrom(io.MultiReader(bytes.NewReader(headerOfFilter(1<<45)), zeros{}))
	expect(t, "an endless stream", err, prob.ErrNoMemory)
}

// Fingerprints lie in many blocks, each of which the system would grant.
func TestFingerprintsBeyondAnyMemoryAreAnError(t *testing.T) {
	const parts, each = 256, 1 << 30
	start := must(everyFilter()["fingerprints"].MarshalBinary())[:64]
	binary.LittleEndian.PutUint64(start[24:], 8*parts*(1+each))
	binary.LittleEndian.PutUint64(start[32:], parts*each)
	for range parts {
		start = binary.LittleEndian.AppendUint64(start, each)
	}
	_, err := new(prob.Filter).ReadFrom(io.MultiReader(bytes.NewReader(start), zeros{}))
	expect(t, "an endless stream", err, prob.ErrNoMemory)
}

// Each input is also tried with a right checksum, so that mutations get past that.
func FuzzUnmarshalBinary(f *testing.F) {
	for _, data := range goldenFiles(f) {
		if len(data) < 5000 {
			f.Add(data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		inputs := [][]byte{data}
		if len(data) >= 72 {
			inputs = append(inputs, testkit.Seal(data[:len(data)-8]))
		}
		for _, input := range inputs {
			tryBytes(t, new(prob.Filter), input)
			tryBytes(t, new(prob.Sketch), input)
		}
	})
}

func tryBytes(t *testing.T, h handle, data []byte) {
	streamed := zeroLike(h)
	err, streamErr := h.UnmarshalBinary(data), readers["ReadFrom"](streamed, data)
	if (err == nil) != (streamErr == nil) || !same(h, streamed) {
		t.Fatalf("UnmarshalBinary gives %v, and ReadFrom %v", err, streamErr)
	}
	if err != nil {
		causes := []error{prob.ErrFormat, prob.ErrKind, prob.ErrTruncated, prob.ErrDamaged, prob.ErrVersion}
		if !slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) }) {
			t.Fatalf("an unknown error: %v", err)
		}
		return
	}
	if header := must(prob.Peek(data)); !header.Packed && !header.Shared && !bytes.Equal(must(h.MarshalBinary()), data) {
		t.Fatal("accepted bytes that it would not write")
	}
	add(h, 0, 3)
	check(t, streamed.UnmarshalBinary(must(h.MarshalBinary())))
}
