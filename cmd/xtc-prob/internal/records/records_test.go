package records

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf16"
)

// An outcome is all that a run shows of its input.
type outcome struct {
	keys, records, groups []string
	keyless               []string // each after the number of keys before it
	header, warning, err  string
}

func parserOf(t testing.TB, o Options) *Parser {
	t.Helper()
	p, err := NewParser(o)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func drain(p *Parser, readers ...*Reader) (got outcome) {
	keep := func(kept, views []string) []string {
		for _, s := range views {
			kept = append(kept, strings.Clone(s))
		}
		return kept
	}
	var b Batch
	for _, r := range readers {
		for err := r.Next(&b); err != io.EOF; err = r.Next(&b) {
			if err != nil {
				got.err = err.Error()
				return got
			}
			for _, k := range b.Keyless {
				got.keyless = append(got.keyless, fmt.Sprint(len(got.keys)+k.At, ":", k.Record))
			}
			got.keys, got.records, got.groups = keep(got.keys, b.Keys), keep(got.records, b.Records), keep(got.groups, b.Groups)
			got.header += strings.Clone(b.Header)
		}
	}
	var err error
	if got.warning, err = p.Skipped(); err != nil {
		got.err = err.Error()
	}
	return got
}

func readStream(t testing.TB, o Options, stream io.Reader) outcome {
	in := &Input{Name: "in", source: source{file: os.Stdin}}
	defer in.Close()
	if err := in.start(stream); err != nil {
		return outcome{err: "in: " + err.Error()}
	}
	p := parserOf(t, o)
	return drain(p, p.Reader(in))
}

// read also requires the same outcome when the bytes arrive one at a time.
func read(t testing.TB, o Options, text string) outcome {
	t.Helper()
	whole := readStream(t, o, strings.NewReader(text))
	if pieces := readStream(t, o, iotest.OneByteReader(strings.NewReader(text))); !reflect.DeepEqual(whole, pieces) {
		t.Fatalf("%q:\nwhole:     %#v\nin pieces: %#v", text, whole, pieces)
	}
	return whole
}

func wantKeys(t *testing.T, o Options, text string, keys ...string) outcome {
	t.Helper()
	got := read(t, o, text)
	if got.err != "" || !slices.Equal(got.keys, keys) {
		t.Errorf("%q: got %q %s, want %q", text, got.keys, got.err, keys)
	}
	return got
}

func wantError(t *testing.T, got outcome, message string) {
	t.Helper()
	if !strings.Contains(got.err, message) {
		t.Errorf("got the error %q, want %q", got.err, message)
	}
}

func inUTF16(order binary.AppendByteOrder, text string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

func nuls(n int) string { return string(make([]byte, n)) }

func TestFormsOfTheSameText(t *testing.T) {
	const plain = "fig\n\npé🍐r\nfig\n"
	forms := []string{plain, "fig\r\rpé🍐r\rfig\n", "fig\r\rpé🍐r\r\nfig", "fig\n\r\npé🍐r\r\r\r\nfig\r",
		nuls(4096) + plain + nuls(8), "fig\n" + nuls(8) + "\npé🍐r" + nuls(300) + "fig" + nuls(8) + "\r\n", "\ufefffig\n\ufeff\n\ufeff\ufeffpé🍐r\nfig\n\ufeff"}
	for _, ending := range []string{"\n", "\r\n", "\r\r\n", "\r"} {
		text := strings.ReplaceAll(plain, "\n", ending)
		forms = append(forms, text, strings.TrimSuffix(text, ending),
			inUTF16(binary.LittleEndian, "\ufeff"+text), inUTF16(binary.BigEndian, "\ufeff"+text))
	}
	for _, text := range forms {
		wantKeys(t, Options{}, text, "fig", "", "pé🍐r", "fig")
	}
}

func TestOtherBytesAreData(t *testing.T) {
	wantKeys(t, Options{}, "BZh9\na\rb\n\xff\xfe\n \n", "BZh9", "a\rb", "\xff\xfe", " ")
	wantKeys(t, Options{AllowNUL: true}, "a\x00b\r\n"+nuls(9), "a\x00b", nuls(9))
	wantKeys(t, Options{ZeroTerminated: true}, "\xff\xfea\r\x00\x00\ufeffb\nc", "\xff\xfea\r", "", "\ufeffb\nc")
}

func TestAStrayNULNamesItsLine(t *testing.T) {
	for text, line := range map[string]int{
		"fig\npear\n" + inUTF16(binary.LittleEndian, "plum\n"): 3,
		"\xff\xfe\x00\x00a\x00\x00\x00":                        1,
		"PK\x03\x04\x14\x00\x08":                               1,
		"a\rb\rc" + nuls(7) + "d":                              3,
		"a\n" + nuls(7):                                        2,
	} {
		wantError(t, read(t, Options{}, text), fmt.Sprintf("in: line %d: a NUL byte", line))
	}
}

func TestInvalidUTF16NamesItsLine(t *testing.T) {
	start := inUTF16(binary.LittleEndian, "\ufefff\ufffdg\npear")
	for _, rest := range []string{"x", "\xfd", "\x3c\xd8", "\x3c\xd8\n\x00", "\x50\xdf\n\x00", "\x50\xdf\x3c\xd8"} {
		wantError(t, read(t, Options{}, start+rest), "in: line 2: the UTF-16 text is cut short or damaged")
	}
}

func TestUTF16MayHoldTheReplacementCharacter(t *testing.T) {
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		wantKeys(t, Options{}, inUTF16(order, "\ufeff\ufffd\n🍐\ufffdr"), "\ufffd", "🍐\ufffdr")
	}
}

func TestLongLines(t *testing.T) {
	var lines []string
	for _, length := range []int{readSize - 1, readSize, 0, readSize + 1, 2 * readSize, 1, 9 * readSize, 3} {
		lines = append(lines, strings.Repeat("x", length))
	}
	if got := readStream(t, Options{}, strings.NewReader(strings.Join(lines, "\r\n"))); !slices.Equal(got.keys, lines) {
		t.Errorf("got %d other lines %s", len(got.keys), got.err)
	}
}

// wantKeysAtOnce leaves the pipe open after the text.
func wantKeysAtOnce(t *testing.T, o Options, text string, keys ...string) {
	t.Helper()
	out, pipe := io.Pipe()
	defer pipe.Close()
	go pipe.Write([]byte(text))
	defer time.AfterFunc(time.Minute, func() { pipe.CloseWithError(os.ErrDeadlineExceeded) }).Stop()
	in := &Input{}
	if err := in.start(out); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	r, b := parserOf(t, o).Reader(in), new(Batch)
	for start := time.Now(); len(keys) > 0; keys = keys[len(b.Keys):] {
		if err := r.Next(b); err != nil || time.Since(start) >= time.Minute || !slices.Equal(b.Keys, keys[:len(b.Keys)]) {
			t.Fatalf("%q: got %q, %v", text, b.Keys, err)
		}
	}
}

func TestAPipeStreams(t *testing.T) {
	for text, o := range map[string]Options{
		"a\n": {}, "a\r\n": {}, "a\x00": {ZeroTerminated: true}, "b a\n": {Fields: "2"},
		"title\nx;y\na;b\n\n": {CSV: true, Fields: "x"}, "x,y\na,b\nc,\"d\n": {CSV: true, Fields: "x"},
		"a,1\n": {CSV: true, NoHeader: true, Fields: "1"}, "x\na\n": {Header: true},
		`{"x":"a"}` + "\n": {JSON: true, Fields: "x"}, "#Fields: c-ip\na\n": {Log: true, Fields: "ip"},
		inUTF16(binary.LittleEndian, "\ufeffa\n"): {},
	} {
		wantKeysAtOnce(t, o, text, "a")
	}
}

func TestAHoleEndsTheLineThatItCuts(t *testing.T) {
	for _, zeros := range []int{shortestHole, readSize - 3, readSize, 3 * readSize} {
		got := readStream(t, Options{}, strings.NewReader("abc"+nuls(zeros)+"def"+nuls(zeros)+"\n"+nuls(zeros)+"g"+nuls(zeros)))
		if !slices.Equal(got.keys, []string{"abc", "def", "g"}) {
			t.Errorf("%d zeros: got %#v", zeros, got)
		}
	}
}

func openFile(t *testing.T, text []byte) (*Input, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "text")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	in, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(in.Close)
	return in, path
}

const linesOfALargeFile = 7000

func largeFile() (text []byte) {
	for i := range linesOfALargeFile {
		text = fmt.Appendf(text, "%d %*d\r\n", i, i%2000, i)
	}
	return text
}

func TestPartsMakeUpTheWhole(t *testing.T) {
	text := largeFile()
	for name, c := range map[string]struct {
		text  []byte
		parts int
	}{
		"CRLF":         {text, 3},
		"CR first":     {append([]byte("a\rb"), text...), 1},
		"a late NUL":   {append(slices.Clone(text), 0), 3},
		"a short line": {append(slices.Clone(text), 'x'), 3},
	} {
		in, path := openFile(t, c.text)
		p := parserOf(t, Options{Fields: "2"})
		readers := p.Split(in, 3)
		got, want := drain(p, readers...), readStream(t, Options{Fields: "2"}, bytes.NewReader(c.text))
		want.err, want.warning = strings.Replace(want.err, "in:", path+":", 1), strings.Replace(want.warning, "in:", path+":", 1)
		if len(readers) != c.parts || len(got.keys) < linesOfALargeFile || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %d parts gave %d keys %s, want %d %s", name, len(readers), len(got.keys), got.err, len(want.keys), want.err)
		}
	}
}

func TestAFileThatShrinks(t *testing.T) {
	for _, parts := range []int{1, 3} {
		in, path := openFile(t, largeFile())
		p := parserOf(t, Options{})
		readers := p.Split(in, parts)
		if err := os.Truncate(path, 5<<20); err != nil {
			t.Fatal(err)
		}
		wantError(t, drain(p, readers...), "the file shrank")
	}
}
