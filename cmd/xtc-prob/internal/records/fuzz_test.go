package records

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	cutLine    = regexp.MustCompile("([^\r\n\x00])\x00{8,}([^\r\n\x00])")
	hole       = regexp.MustCompile("\x00{8,}")
	firstIsLF  = regexp.MustCompile("^[^\r\n]*\r{0,8}\n")
	anyEnding  = regexp.MustCompile("\r\n?")
	decoration = regexp.MustCompile("^\ufeff+|\r+$")
)

// modelLines says what the manual does, with no thought for speed. It fails for a stray NUL.
func modelLines(text string) (lines []string, ok bool) {
	for cutLine.MatchString(text) {
		text = cutLine.ReplaceAllString(text, "$1\n$2")
	}
	text = hole.ReplaceAllString(text, "")
	if !firstIsLF.MatchString(text) {
		text = anyEnding.ReplaceAllString(text, "\n")
	}
	for line := range strings.Lines(text) {
		if strings.ReplaceAll(line, "\ufeff", "") != "" {
			lines = append(lines, decoration.ReplaceAllString(strings.TrimSuffix(line, "\n"), ""))
		}
	}
	return lines, !strings.Contains(text, "\x00")
}

func checkAgainstTheModel(t *testing.T, text string) {
	if compressionOf([]byte(text)) != nil || isUTF16([]byte(text)) {
		readStream(t, Options{}, strings.NewReader(text))
		return
	}
	lines, ok := modelLines(text)
	if !ok {
		wantError(t, read(t, Options{}, text), "a NUL byte")
		return
	}
	wantKeys(t, Options{}, text, lines...)

	var picked []string
	for _, line := range lines {
		if fields := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' }); len(fields) >= 3 {
			picked = append(picked, fields[2]+"\x00"+fields[0])
		}
	}
	if got := read(t, Options{Fields: "3,1"}, text); !slices.Equal(got.keys, picked) {
		t.Errorf("%q: got the fields %q, want %q", text, got.keys, picked)
	}

	for _, o := range []Options{{CSV: true}, {CSV: true, Fields: "a", By: "2"}, {Header: true, Fields: "a:day"}} {
		read(t, o, text)
	}
	checkRows(t, text, lines)
}

const csvField = `(?:"((?:[^"]|"")*)"|([^",\n][^,\n]*)?)`

var csvRow = regexp.MustCompile(`^` + csvField + `(?:,` + csvField + `)*\n`)

// checkRows compares CSV with a grammar of its rows. A first row without spaces makes all spaces data.
func checkRows(t *testing.T, text string, lines []string) {
	var keys, records []string
	rest := "x\n"
	for _, line := range lines {
		rest += line + "\n"
	}
	got := read(t, Options{CSV: true, NoHeader: true, Fields: "1", Separator: ","}, rest)
	for row := csvRow.FindStringSubmatch(rest); row != nil; row = csvRow.FindStringSubmatch(rest) {
		if key := strings.ReplaceAll(row[1], `""`, `"`) + row[2]; !isBlank(key) {
			keys, records = append(keys, key), append(records, strings.TrimSuffix(row[0], "\n"))
		}
		rest = rest[len(row[0]):]
	}
	for i := len(got.keys) - 1; i >= 0; i-- {
		if isBlank(got.keys[i]) {
			got.keys, got.records = slices.Delete(got.keys, i, i+1), slices.Delete(got.records, i, i+1)
		}
	}
	if !slices.Equal(got.keys, keys) || !slices.Equal(got.records, records) || (got.err == "") != (rest == "") {
		t.Errorf("%q: got %q %s, want %q before %q", text, got.keys, got.err, keys, rest)
	}
}

func TestRandomTextAgreesWithTheModel(t *testing.T) {
	hadKernels := hasKernels
	defer func() { hasKernels = hadKernels }()
	pieces := []string{"a", "a", ",", ";", `"`, `,"`, `",`, "#", "1", " ", "\t", "\n", "\n", "\r", "\r\n", "\ufeff", "\xef", "\x89\xa0)",
		nuls(8), strings.Repeat("x", 61), strings.Repeat(" ", 30), "\n\n\n\n\n\n"}
	random := rand.New(rand.NewPCG(1, 2))
	rounds := 300
	if testing.Short() {
		rounds = 60
	}
	for round := range rounds {
		hasKernels = hadKernels && round%3 != 0
		var text strings.Builder
		for range random.IntN(60) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkAgainstTheModel(t, text.String())
		checkLog(t, "", "a", "/", text.String(), true)
	}
}

func FuzzRecords(f *testing.F) {
	for _, text := range []string{"a b c\r\n\ufeffd\n", "t\ra;b\r\"1\r\";2\r", "a,b\n\"1\"\"\",2\n" + nuls(9), "\xff\xfea\x00",
		"sep=|\n# t\na|b\n2\"|x\nb|a\n"} {
		f.Add(text)
	}
	for _, file := range compressedFiles(f) {
		f.Add(file)
	}
	f.Fuzz(checkAgainstTheModel)
}

// FuzzTable writes a table in a shape that the rule allows, and must get its values back.
func FuzzTable(f *testing.F) {
	f.Add("ann", "24\" monitor", uint8(0))
	f.Add("id", "a,b;\nc|d", uint8(0x55))
	f.Add("\"", "3", uint8(0xfe))
	f.Fuzz(func(t *testing.T, id, note string, shape uint8) {
		separator := string(usualSeparators[shape%4])
		top := []string{"", "Report\n", "# a, b; c\n", "a,b,c\n\n", "sep=" + separator + "\n", "\ufeff", "\n\n", "\"A\" title\n"}[shape/4%8]
		if isBlank(id) || strings.ContainsAny(id+note, "\x00\r\ufeff") {
			t.Skip()
		}
		quote := func(field string) string {
			if shape&64 != 0 || strings.ContainsAny(field, separator+"\n") || strings.HasPrefix(field, `"`) {
				return `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
			}
			return field
		}
		row := func(a, b string) string { return quote(a) + separator + quote(b) + "\n" }
		text := top + row("id", "note") + strings.Repeat("\n", int(shape>>5&1)) + row(id, note)
		if shape&128 != 0 {
			text += row("ID", "Note")
		}
		got := read(t, Options{CSV: true, Fields: "id", By: "note"}, text)
		holdsRows := func(field string) bool { return strings.Contains(field, "\n") && strings.Contains(field, "\t") }
		switch {
		case separator == "\t" && (holdsRows(id) || holdsRows(note)):
			wantError(t, got, "both a newline and a tab")
		case sameNames([]string{id, note}, []string{"id", "note"}, true):
		case got.err != "" || !slices.Equal(got.keys, []string{id}) || !slices.Equal(got.groups, []string{note}):
			t.Errorf("%q: got %#v", text, got)
		}
	})
}
