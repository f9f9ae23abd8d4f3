package table

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"

	"xtcprob/prob"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tableOf takes groups and keys in turn.
func tableOf(columns string, precision int, seed uint64, pairs ...string) *Table {
	t := New(strings.Fields(columns))
	must(0, t.Admit(prob.SketchOptions{Precision: precision, Hash: prob.XXH3, Seed: seed}))
	var groups, keys []string
	for ; len(pairs) > 0; pairs = pairs[2:] {
		groups, keys = append(groups, pairs[0]), append(keys, pairs[1])
	}
	must(0, t.Add(groups, keys))
	return t
}

func textOf(t *Table) string {
	var out strings.Builder
	if must(t.WriteTo(&out)) != int64(out.Len()) {
		panic("WriteTo misstates its bytes")
	}
	return out.String()
}

func wantCounts(t *testing.T, table *Table, want string) {
	t.Helper()
	var got strings.Builder
	must(0, table.WriteCounts(&got))
	if got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}

// cell is the sketch of the keys, as COPY writes it.
func cell(keys ...string) string { return fmt.Sprintf(`\\x%x`, packed(keys...)) }

func packed(keys ...string) []byte {
	sketch := must(prob.NewSketch(prob.SketchOptions{Sparse: true}))
	must(0, sketch.AddBatch(prob.Strings(keys)))
	return must(sketch.AppendPacked(nil))
}

func TestATableIsCOPYText(t *testing.T) {
	table := tableOf(`page a\b`, 14, 0, "/b\x00\\N", "ann", "/a\x00\t\n\r\b\f\v\x01é", "ann", "/b\x00\\N", "bob", "\x00", "cy")
	want := "page\ta\\\\b\txtc_hll\n" +
		"\t\t" + cell("cy") + "\n" +
		"/a\t\\t\\n\\r\\b\\f\\v\x01é\t" + cell("ann") + "\n" +
		"/b\t\\\\N\t" + cell("ann", "bob") + "\n"
	if got := textOf(table); got != want || textOf(must(Read(strings.NewReader(got)))) != want {
		t.Errorf("got %q, want %q", got, want)
	}
	wantCounts(t, table, "2\t/b\t\\\\N\n1\t\t\n1\t/a\t\\t\\n\\r\\b\\f\\v\x01é\n")
}

func otherSpellings() string {
	var octal string
	for _, b := range packed("cy") {
		octal += fmt.Sprintf(`\\%03o`, b)
	}
	return "\ufeffa\tb\txtc_hll\r\n" +
		"\\N\tx\t" + cell("ann") + "\r\n" +
		"\tx\t" + cell("ann") + "\n" +
		"\\N\t\\170\t" + cell("bob") + "\n" +
		"\\N\t\\x78\t" + octal + "\n" +
		"no\tsketch\t\\N\n\n"
}

func TestWhatPostgreSQLWrites(t *testing.T) {
	wantCounts(t, must(Read(strings.NewReader(otherSpellings()))), "3\t\\N\tx\n1\t\tx\n")
	wantCounts(t, must(Read(strings.NewReader("xtc_hll\n"+cell("ann")+"\n"+cell("bob")+"\n"))), "2\n")
}

func TestATableThatIsCutShortInARow(t *testing.T) {
	text := textOf(tableOf("a b", 14, 0, "1\x002", "ann", "3\x004", "bob"))
	for size := range len(text) {
		if _, err := Read(strings.NewReader(text[:size])); (err == nil) != strings.HasSuffix(text[:size], "\n") {
			t.Errorf("cut at %d: %v", size, err)
		}
		if strings.Contains(text[:size], sketchColumn) && !is(text[:size]) {
			t.Errorf("cut at %d, it is taken for text", size)
		}
	}
}

func TestADamagedTable(t *testing.T) {
	good := "a\txtc_hll\nx\t" + cell("ann") + "\n"
	rows := []string{"y", "y\tz\t" + cell("ann"), "y\t", "y\t" + cell("ann") + "00", "\\0\t" + cell("ann"),
		strings.Repeat("y", longestRow) + "\t" + cell("ann"), strings.Split(textOf(tableOf("a", 14, 1, "y", "ann")), "\n")[1]}
	for i := range cell("ann") {
		damaged := []byte(cell("ann"))
		damaged[i] ^= 1
		rows = append(rows, "y\t"+string(damaged))
	}
	for _, row := range rows {
		if _, err := Read(strings.NewReader(good + row + "\n")); err == nil || !strings.HasPrefix(err.Error(), "line 3: ") {
			t.Errorf("%.80q: %v", row, err)
		}
	}
}

func TestPrecisionIsThatOfTheFirstSketch(t *testing.T) {
	for text, want := range map[string]int{textOf(tableOf("a", 9, 0, "x", "ann")) + "damaged\n": 9, "a\txtc_hll\nx\t\\N\n": 0} {
		if got, err := Precision(strings.NewReader(text)); got != want || err != nil {
			t.Errorf("%q: %d, %v", text, got, err)
		}
	}
}

func TestMergingIsAddingAllToOne(t *testing.T) {
	var pairs []string
	for i := range 30000 {
		pairs = append(pairs, strconv.Itoa(len(strconv.Itoa(i*7%30000))), strconv.Itoa(i))
	}
	merged := tableOf("field7", 14, 5, pairs[:40000]...)
	must(0, merged.Take(must(Read(strings.NewReader(textOf(tableOf("page", 14, 5, pairs[20000:]...)))))))
	if textOf(merged) != textOf(tableOf("page", 14, 5, pairs...)) {
		t.Error("the tables differ")
	}
	must(0, merged.Take(tableOf("PAGE", 10, 5, pairs...)))
	if textOf(merged) != textOf(tableOf("page", 10, 5, pairs...)) {
		t.Error("the tables differ at the lower precision")
	}
	for _, other := range []*Table{tableOf("day", 14, 5), tableOf("page day", 14, 5), tableOf("page", 14, 6, "new", "ann")} {
		if merged.Take(other) == nil {
			t.Errorf("a table by %q is merged", other.Columns)
		}
	}
}

func TestAGroupHasTheSketchOfItsKeys(t *testing.T) {
	for _, n := range []int{1, 5, 26, 101, 4096, 4097, 50000} {
		keys := make([]string, n)
		for i := range keys {
			keys[i] = strconv.Itoa(i)
		}
		table := tableOf("a", 14, 0)
		must(0, table.Add(make([]string, n), keys))
		if want := "a\txtc_hll\n\t" + cell(keys...) + "\n"; textOf(table) != want || textOf(must(Read(strings.NewReader(want)))) != want {
			t.Errorf("the sketches of %d keys differ", n)
		}
	}
}

func TestGoroutinesShareATable(t *testing.T) {
	shared, alone := tableOf("a", 14, 0), tableOf("a", 14, 0)
	var running sync.WaitGroup
	for worker := range 4 {
		var groups, keys []string
		for i := range 5000 {
			groups, keys = append(groups, strconv.Itoa(i%97)), append(keys, fmt.Sprint(worker, i))
		}
		must(0, alone.Add(groups, keys))
		running.Add(1)
		go func() {
			defer running.Done()
			for at := 0; at < len(keys); at += 100 {
				must(0, shared.Add(groups[at:at+100], keys[at:at+100]))
			}
		}()
	}
	running.Wait()
	if textOf(shared) != textOf(alone) || shared.Len() != 97 {
		t.Error("the tables differ")
	}
}

// FuzzRead requires that whatever is read is written in a form that is known and reads back the same.
func FuzzRead(f *testing.F) {
	f.Add([]byte(otherSpellings()))
	f.Add([]byte("xtc_hll\n" + cell() + "\n"))
	for _, text := range exports() {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		isKnown := is(string(data))
		table, err := Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		if table.Len() > 0 && !isKnown && bytes.Contains(data, []byte(cell("ann")+"\n")) {
			t.Errorf("%q has sketches, but would be counted as text", data)
		}
		text := textOf(table)
		if !is(text) && text != "xtc_hll\n" {
			t.Errorf("%q is not known as a table", text)
		}
		again := must(Read(strings.NewReader(text)))
		if textOf(again) != text || again.Len() != table.Len() {
			t.Errorf("%q became %q", text, textOf(again))
		}
	})
}
