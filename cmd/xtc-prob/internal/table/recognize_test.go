package table

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"
)

func is(text string) bool {
	return Is(func(size int) []byte { return []byte(text[:min(size, len(text))]) })
}

// csvCell is the sketch of the keys, as COPY writes it in CSV.
func csvCell(keys ...string) string { return cell(keys...)[1:] }

// escapeForm is a sketch as it is with bytea_output = escape.
func escapeForm(keys ...string) (text string) {
	for _, b := range packed(keys...) {
		switch {
		case b == '\\':
			text += `\\`
		case b < ' ' || b > '~':
			text += fmt.Sprintf(`\%03o`, b)
		default:
			text += string(b)
		}
	}
	return text
}

const exportedCounts = "2\t\\N\tx\n1\t\t\\\\N\n1\ta,\"b\"\\r\\n\t\n"

// exports are one table in each form that COPY can give it, and as an editor may leave that.
func exports() (all []string) {
	quoted := func(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }
	text := func(cell func(...string) string) []string {
		return []string{"no\tsketch\t\\N", "\\N\tx\t" + cell("ann", "bob"), "\t\\\\N\t" + cell("ann"), "a,\"b\"\\r\\n\t\t" + cell("cy")}
	}
	csv := func(cell func(...string) string) []string {
		return []string{"no,sketch,", ",x," + cell("ann", "bob"), `"",\N,` + cell("ann"), quoted("a,\"b\"\r\n") + `,"",` + cell("cy")}
	}
	add := func(separator string, rows []string) {
		for _, header := range []string{"", "a b xtc_hll", "a b xtc_hll_agg", "a b visitors"} {
			for _, first := range []int{0, 1} {
				lines := append([]string{strings.ReplaceAll(header, " ", separator)}, rows[first:]...)
				all = append(all, strings.TrimPrefix(strings.Join(lines, "\n"), "\n")+"\n", "\ufeff"+strings.Join(lines, "\r\n")+"\r\n\r\n")
			}
		}
	}
	add("\t", text(cell))
	add("\t", text(func(keys ...string) string { return strings.ReplaceAll(escapeForm(keys...), `\`, `\\`) }))
	add(",", csv(csvCell))
	add(",", csv(func(keys ...string) string { return quoted(csvCell(keys...)) }))
	add(",", csv(func(keys ...string) string { return quoted(escapeForm(keys...)) }))
	return all
}

func TestEveryExportIsRead(t *testing.T) {
	for _, text := range exports() {
		table, err := Read(strings.NewReader(text))
		if !is(text) || err != nil {
			t.Fatalf("%q: known: %v, %v", text, is(text), err)
		}
		wantCounts(t, table, exportedCounts)
	}
}

func TestTheFirstSketchMayBeFarOrLong(t *testing.T) {
	keys := make([]string, 40000)
	for i := range keys {
		keys[i] = strconv.Itoa(i)
	}
	large := tableOf("a", 18, 0)
	must(0, large.Add(make([]string, len(keys)), keys))
	for name, text := range map[string]string{
		"NULLs":         "a\tb\n" + strings.Repeat("x\t\\N\n", startSize) + "y\t" + cell("ann") + "\n",
		"NULLs in CSV":  strings.Repeat("x,\n", startSize) + "y," + csvCell("ann") + "\n",
		"a long sketch": "a\tb\nx\t\\N\n" + strings.TrimPrefix(textOf(large), "a\txtc_hll\n"),
		"a long group":  textOf(tableOf("a", 14, 0, strings.Repeat("x", longStartSize), "ann")),
	} {
		if table, err := Read(strings.NewReader(text)); !is(text) || err != nil || table.Len() != 1 {
			t.Errorf("%s: known: %v, %v", name, is(text), err)
		}
	}
}

func TestOtherShapesAreKnownAndRefused(t *testing.T) {
	text, csv := cell("ann"), csvCell("ann")
	inUTF16 := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune("a\tb\nx\t" + text + "\n")) {
		inUTF16 += string([]byte{byte(unit), byte(unit >> 8)})
	}
	for table, want := range map[string]string{
		"s\tday\n" + text + "\tmon\n":                    "line 2: a table must be",
		"mon," + csv + ",3\n":                            "line 1: a table must be",
		"a\tb\n" + text + "\t" + text + "\n":             "line 2: a table must be",
		"day;s\nmon;" + csv + "\n":                       "line 2: a table must be",
		"mon\t" + csv + "\n":                             "line 1: a table must be",
		"mon," + text + "\n":                             "line 1: a table must be",
		"mon|" + csv + "\n":                              "line 1: a table must be",
		" day | s \n-----+---\n mon | " + csv + "\n":     "line 3: a table must be",
		"Visitors\n\nday\ts\nmon\t" + text + "\n":        "line 3: the first row has a width of 1, but this one of 2: a table must be",
		"day,s\n\"a\nb\"," + csv + "\nCOPY 1\n":          "line 4: the first row has a width of 2",
		"day,s\nmon," + csv + "\ntue,":                   "line 3: the table is cut short",
		"day,s\nmon," + csv + "\n\"tue," + csv + "\n":    "line 3: the table is cut short",
		"day\ts\nmon\t" + text[:len(text)-3]:             "line 2: the table is cut short",
		"day\ts\nmon\t" + text[:len(text)-2] + "00\n":    "line 2: the row's sketch: ",
		"mon\t]" + text[1:] + "\ntue\t" + text + "\n":    "line 1: the row's sketch: ",
		"day\txtc_hll\nmon\t\\\\x8b" + text[5:] + "\n":   "line 2: the row's sketch: ",
		"day\ts\nmon\t" + text + "\npage\ts\nx\t" + text: "line 3: it is grouped by",
		inUTF16: "line 1: a table cannot be in UTF-16",
	} {
		if _, err := Read(strings.NewReader(table)); !is(table) || err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: known: %v, %v", table, is(table), err)
		}
	}
}

func TestTextIsNoTable(t *testing.T) {
	// Each of these hashes starts as a packed sketch does.
	hashes, random := "id,hash\n1,\\x00\n", rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		hashes += fmt.Sprintf("1,\\x8a48211a11%016x%08x\n", random.Uint64(), random.Uint32())
	}
	for _, text := range []string{
		"", "\n", "xtc_hll", "xtc_hll\n", "xtc_hll\nxtc_bloom\n", "type\txtc_hll\ntype\txtc_bloom\n", "a,xtc_hll\n1,2\n",
		"type\txtc_hll\ntype\txtc_bloom", "a\txtc_hll\nb\txtc_hll\n", "a\txtc_hll\nb\t\n",
		"type\txtc_hll\nthe end\n", "a\tb\nx\t\\N\n", strings.Repeat("x,\n", startSize), "a\t\\\\x8a48\n", "\\\\\n\\", hashes,
		"INSERT INTO daily VALUES ('mon', '" + csvCell("ann") + "');\n", `{"sketch": "` + cell("ann") + `"}` + "\n",
		"a sketch looks like " + csvCell("ann") + "\n", strings.Repeat("a field,", longStartSize/9) + `\`,
	} {
		if is(text) {
			t.Errorf("%.80q is taken for a table", text)
		}
	}
}

func TestAStreamIsJudgedByWhatHasCome(t *testing.T) {
	const header = "day\txtc_hll\n"
	if !is(header) || Shows([]byte(header)) || !Shows([]byte(header+"mon\t"+cell("ann")[:15])) {
		t.Error("a header alone is a table only when nothing follows it")
	}
}
