package records

import (
	"io"
	"slices"
	"strings"
	"testing"
)

func TestFields(t *testing.T) {
	got := wantKeys(t, Options{Fields: "3,1", By: "2"}, " a\tb  c d\n\n \t\nshort one\nx y z\r\n", "c\x00a", "z\x00x")
	if !slices.Equal(got.records, []string{" a\tb  c d", "x y z"}) || !slices.Equal(got.groups, []string{"b", "y"}) || got.skipped != 1 {
		t.Errorf("got %#v", got)
	}
	if got := wantKeys(t, Options{Fields: "2,3", Separator: "::"}, "a::b::\n::::\nc::::\nd\n", "b\x00"); got.skipped != 2 {
		t.Errorf("skipped %d", got.skipped)
	}
	wantKeys(t, Options{Fields: "2", Separator: `\t`}, "a b\tc d\n", "c d")
	wantKeys(t, Options{By: "2"}, "a b c\n", "a b c")
	wantError(t, read(t, Options{Fields: "3"}, "\na,b c\nd\n"), `in: no record has field 3: the first has 1="a,b" 2="c"`)
}

func TestBadOptions(t *testing.T) {
	for _, o := range []Options{{Fields: "0"}, {Fields: "1,"}, {Fields: "1-3"}, {By: "page"}, {Separator: ","},
		{CSV: true, Fields: "-1"}, {CSV: true, Separator: "::"}, {CSV: true, Separator: `"`},
		{CSV: true, ZeroTerminated: true}, {By: "1", AllowNUL: true}} {
		if _, err := NewParser(o); err == nil {
			t.Errorf("%+v is accepted", o)
		}
	}
}

func TestFormsOfTheSameCSV(t *testing.T) {
	for _, text := range []string{
		"id,page\nann,/a\nbob,/b\n",
		"\ufeff\"ID\",\" Page \"\r\n\"ann\",\"/a\"\r\n\r\n,\r\nbob,/b,",
		"page;id\r/a;ann\r/b;bob\r",
		"Visits, by \"page\"\n\nid\n\"5 inch\n,,\nid\t\"a\nnote\"\tpage\nann\t\"\"\"\"\t/a\nbob\t\"x\n\n,y\"\t/b\n",
		"id, \"page\"\nann, /a\nbob, \"/b\"\n",
		"id,page\nann,/a\nid,page\nbob,/b\n",
	} {
		got := wantKeys(t, Options{CSV: true, Fields: "id", By: "PAGE"}, text, "ann", "bob")
		if !slices.Equal(got.groups, []string{"/a", "/b"}) || got.skipped != 0 {
			t.Errorf("%q: got %#v", text, got)
		}
	}
}

func TestCSVRecordsAreKeptWhole(t *testing.T) {
	got := wantKeys(t, Options{CSV: true}, "\n\"a\",b\n\"1,\n2\",\"\"\"\"\n3\n", "1,\n2\x00\"", "3\x00")
	if got.header != `"a",b` || !slices.Equal(got.records, []string{"\"1,\n2\",\"\"\"\"", "3"}) {
		t.Errorf("got %#v", got)
	}
	wantKeys(t, Options{CSV: true, Fields: `"a,b",1`, Separator: "|"}, "x|a,b\n1|2\n", "2\x001")
	wantKeys(t, Options{CSV: true, Fields: "word"}, "word\nfig\nword\n", "fig", "word")
	wantKeys(t, Options{CSV: true, Fields: "b"}, "a,b, c\n1, 2 \n", " 2 ")
	wantKeys(t, Options{CSV: true, Fields: "word"}, "\n\n")
}

func TestBadCSV(t *testing.T) {
	for _, c := range []struct{ fields, text, message string }{
		{"a", "a,b\n1,\"2\n3\"\n\n4,\"5\n6,7\n", "line 5: a quoted field is not closed"},
		{"a", "a,b\n1,2\"\n", "line 2: a quote stands inside"},
		{"a", "a,b\n1,2,3\n", "line 2: the record has 3 fields"},
		{"a", "A,,\nb,a,c\n", "line 2: the record has 3 fields"},
		{"a", "A\n\nb;a\n1;2\n", "line 3: this row looks like the header"},
		{"1", "title\na,b\n", "line 2: the record has 2 fields"},
		{"1", "a;b\n1;2\n", "line 1: the header is not separated by commas"},
		{"a", "title\na,b,A\n", `line 2: the header has two fields named "a"`},
		{"a,c", "x,y,z\na;b\n1;2\n", `named "c": the closest has 1="a" 2="b"`},
		{"a", strings.Repeat("title\n", mostTitleLines+1) + "a\n", `no header row has a field named "a"`},
		{"3", "a,b\n1,2\n", `no record has field 3: the first has 1="1" 2="2"`},
	} {
		wantError(t, read(t, Options{CSV: true, Fields: c.fields}, c.text), c.message)
	}
}

func TestATitleIsNotTakenForTheHeader(t *testing.T) {
	for _, c := range []struct{ fields, text string }{
		{"id", "Grouped by,id\n\nid,page\nann,/a\n"},
		{"id", "Key,ID,,\nDate,Monday,,\nid,page,2025,2026\nann,/a,1,2\n"},
		{"id", "id,report,all\nDate,Monday,noon\nid,page\nann,/a\n"},
		{"id", "Visits, id\n\npage;id\n/a;ann\n"},
		{"id", "ID\n\nid\nann\n"},
		{"1", "Report,2026-12-01,\n,,\nid,page,time\nann,/a,1\n"},
		{"", "Report,2026-12-01,\n,,\nid,page,time\nann,/a,1\n"},
	} {
		wantError(t, read(t, Options{CSV: true, Fields: c.fields}, c.text), "line 3: this row looks like the header")
	}
}

func TestDataIsNotTakenForTheHeader(t *testing.T) {
	wantKeys(t, Options{CSV: true, Fields: "user"}, "user,role\nann,user\nuser,admin\n", "ann", "user")
	wantKeys(t, Options{CSV: true, Fields: "word"}, "word,count\nword,5\n", "word")
	wantKeys(t, Options{CSV: true, Fields: "page"}, "day,type,page\n2026-12-01,page,/a\n", "/a")
	wantKeys(t, Options{CSV: true, Fields: "page"}, "tags,page\nnew;page,/a\n", "/a")
	wantKeys(t, Options{CSV: true, Fields: "word"}, "word\nfig\n\"a, word\"\n", "fig", "a, word")
	wantKeys(t, Options{CSV: true, Fields: "1"}, "word,German\nword,Wort\n", "word")
	wantKeys(t, Options{CSV: true, Fields: "1"}, "id,visits,\nann,5,a remark\n", "ann")
}

type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), len(p)/len(e))), nil
}

func TestAnEndlessRecordReachesTheLimit(t *testing.T) {
	for _, rest := range []endless{"x", "1,2\n", "\n"} {
		text := io.MultiReader(strings.NewReader("a,b\n\""), rest)
		got := readStream(t, Options{CSV: true, Fields: "a"}, text)
		wantError(t, got, "in: line 2: ")
		wantError(t, got, "longer than the limit of 4 MiB")
	}
}
