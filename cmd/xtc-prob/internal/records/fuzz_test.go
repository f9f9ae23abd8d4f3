package records

import (
	"encoding/csv"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"xtcprob/internal/cpu"
)

var (
	hole       = regexp.MustCompile("\x00{8,}")
	firstIsLF  = regexp.MustCompile("^[^\r\n]*\r{0,8}\n")
	anyEnding  = regexp.MustCompile("\r\n?")
	decoration = regexp.MustCompile("^\ufeff+|\r+$")
)

// modelLines says what the manual does, with no thought for speed. It fails for a stray NUL.
func modelLines(text string) (lines []string, ok bool) {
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

	read(t, Options{CSV: true, Fields: "a", By: "2"}, text)
	got := read(t, Options{CSV: true, Fields: "1", Separator: ","}, text)
	for i, record := range got.records {
		rows := csv.NewReader(strings.NewReader(record))
		rows.TrimLeadingSpace = true
		if fields, err := rows.Read(); err != nil || strings.TrimSpace(fields[0]) != strings.TrimSpace(got.keys[i]) {
			t.Errorf("%q: the record %q does not have the key %q", text, record, got.keys[i])
		}
	}
}

func TestRandomTextAgreesWithTheModel(t *testing.T) {
	defer cpu.UseKernels(true)
	pieces := []string{"a", "a", ",", ";", `"`, " ", "\t", "\n", "\n", "\r", "\r\n", "\ufeff", "\xef", "\x89\xa0)",
		nuls(8), strings.Repeat("x", 61), strings.Repeat(" ", 30), "\n\n\n\n\n\n"}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 300 {
		cpu.UseKernels(round%3 != 0)
		var text strings.Builder
		for range random.IntN(60) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkAgainstTheModel(t, text.String())
	}
}

func FuzzRecords(f *testing.F) {
	for _, text := range []string{"a b c\r\n\ufeffd\n", "t\ra;b\r\"1\r\";2\r", "a,b\n\"1\"\"\",2\n" + nuls(9), "\xff\xfea\x00"} {
		f.Add(text)
	}
	for _, file := range compressedFiles(f) {
		f.Add(file)
	}
	f.Fuzz(checkAgainstTheModel)
}
