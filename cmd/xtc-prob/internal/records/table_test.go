package records

import (
	"io"
	"slices"
	"strings"
	"testing"
)

func TestFormsOfTheSameCSV(t *testing.T) {
	for _, text := range []string{
		"id,page\nann,/a\nbob,/b\n",
		"\ufeff\"ID\",\" Page \"\r\n\"ann\",\"/a\"\r\n\r\n,\r\nbob,/b,",
		"page;id\r/a;ann\r/b;bob\r",
		"Visits, by \"page\"\n\nid\n5\" wide\n,,\nid\t\"a\nnote\"\tpage\nann\t\"\"\"\"\t/a\nbob\t\"x\n\n,y\"\t/b\n",
		"id, \"page\"\nann, /a\nbob, \"/b\"\n",
		"id,page\nann,/a\nid,page\nbob,/b\n",
	} {
		got := wantKeys(t, Options{CSV: true, Fields: "id", By: "PAGE"}, text, "ann", "bob")
		if !slices.Equal(got.groups, []string{"/a", "/b"}) || len(got.keyless) != 0 {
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

func TestHeadersThatAreNoTitles(t *testing.T) {
	for _, text := range []string{"#,name\n1,ann\n", "#id,name\n1,ann\n", "id,name\n\n1,ann\n"} {
		wantKeys(t, Options{CSV: true, Fields: "2"}, text, "ann")
	}
	wantKeys(t, Options{CSV: true}, "email\n\nann\n", "ann")
}

func TestBadCSV(t *testing.T) {
	for _, c := range []struct{ fields, text, message string }{
		{"a", "a,b\n1,\"2\n3\"\n\n4,\"5\n6,7\n", "line 5: a quoted field is not closed"},
		{"a", "a,b\n1,\"2\"3\n4,\"5\"\n", "line 2: a quoted field is not closed, or has text after"},
		{"a", "a,b\n1\",\"2\"3\"\n", "line 2: a quoted field is not closed, or has text after"},
		{"a", "a,b\n1\",\"2\n3,4\n", "line 2: a quoted field is not closed"},
		{"a", "\"5 inch\n\na,b\n1,2\n", "line 1: a quoted field is not closed"},
		{"a", "\"a\"x,b\n1,a\n", "line 1: a quoted field is not closed"},
		{"a", "a,b\n1,2,3\n", "line 2: the record has 3 fields"},
		{"1", "title\na,b\n", "line 2: the record has 2 fields"},
		{"a", "title\na,b,A\n", `line 2: the header has two fields named "a"`},
		{"a,c", "x,y,z\n\na;b;d;e\n1;2\n", `line 3: no field is named "c": the header has 1="a" 2="b"`},
		{"a", strings.Repeat("title\n", mostTitleLines+1) + "\na\n", `no field is named "a"`},
		{"a", "Details,,Values\na,b,c\n", `3="Values"; line 2 has the names, but is no wider`},
		{"3", "a,b\n1,2\n", `no record has field 3: the first has 1="1" 2="2", on line 2`},
	} {
		wantError(t, read(t, Options{CSV: true, Fields: c.fields}, c.text), c.message)
	}
}

func TestAQuoteInsideAnUnquotedFieldIsData(t *testing.T) {
	for _, separator := range strings.Split(usualSeparators, "") {
		text := strings.ReplaceAll("id,item,note\n1,24\" monitor,\"a\"\"\nb\"\n2,say \"hi\",\n\"3\n\",6'2\",\"\"\n", ",", separator)
		wantKeys(t, Options{CSV: true, Fields: "item,note"}, text, "24\" monitor\x00a\"\nb", "say \"hi\"\x00", "6'2\"\x00")
	}
	wantKeys(t, Options{CSV: true, Fields: `w"`}, "w\", h\"\n3\", \"4,5\"\n", `3"`)
}

func TestTheMessageNamesABackslash(t *testing.T) {
	for _, field := range []string{`"say \"hi\""`, `"24\" monitor"`, `"24\""`, `"24\", black"`, "\"a\n\\\"b\""} {
		wantError(t, read(t, Options{CSV: true, Fields: "id"}, "id,item\n1,"+field+"\n2,cable\n"), "backslash")
	}
	wantKeys(t, Options{CSV: true, Fields: "path"}, "path\n\"C:\\\"\n", `C:\`)
}

func TestTheSeparator(t *testing.T) {
	for _, text := range []string{
		"name|city\nann|Oslo, Norway\n", "name;city\nann;1,50\n", "name\tcity\nann\ta;b\n", "name;\"price, EUR\"\nann;1,50\n",
		"\"a;b\"\nann\n", "\"a;b\",\"c|\n\td\"\nann,x\n", "\"a\nb\";c\nann;x,y\n",
		"sep=:\nname:a,b\nann:x\nsep=:\nname:a,b\n", "\"SEP=;\"\nname;price, EUR\nann;1,50\n",
	} {
		wantKeys(t, Options{CSV: true, Fields: "1"}, text, "ann")
	}
	wantKeys(t, Options{CSV: true, Fields: "name"}, "name;price, EUR\nann;1,50\n", "ann")
	wantKeys(t, Options{CSV: true, Fields: "1", Separator: ","}, "sep=;\na;b,c\nx;y,z\n", "x;y")
}

func TestTheOptionThatAMessageNamesSettlesIt(t *testing.T) {
	csv := func(fields string) Options { return Options{CSV: true, Fields: fields} }
	const numbers, school = "ann,1\nbob,2\n", "school,01,02,03\nx,a,b,c\n"
	for _, c := range []struct {
		text    string
		doubt   Options
		message string
		settled Options
		keys    string
	}{
		{"name;price, EUR\nann;1,50\n", csv("1"), "line 1: the separator could be any of [\",\" \";\"]: give it with -d",
			Options{CSV: true, Fields: "1", Separator: ";"}, "ann"},
		{"a|b\tc\nx|y\tz\n", csv(""), "-d", Options{CSV: true, Separator: `\t`}, "x|y\x00z"},
		{"id,x;id\na,b;c\n", csv("id"), "-d", Options{CSV: true, Fields: "id", Separator: ";"}, "c"},
		{"ann;1,50\n", Options{CSV: true, NoHeader: true}, "-d", Options{CSV: true, NoHeader: true, Separator: ";"}, "ann\x001,50"},
		{numbers, csv("1"), "--no-header", Options{CSV: true, Fields: "1", NoHeader: true}, "ann bob"},
		{numbers, csv(""), "--header", Options{CSV: true, Header: true}, "bob\x002"},
		{"a,b\nc,d,e\n", Options{CSV: true, NoHeader: true}, "-f", Options{CSV: true, Fields: "2", NoHeader: true}, "b d"},
		{"a,\nx,y\n", csv("2"), "--header", Options{CSV: true, Fields: "2", Header: true}, "y"},
		{"Report,,\n,,\nid,page,time\nann,/a,1\n", csv("1"), "name the fields", csv("id"), "ann"},
		{"Report,Monday,\n,,\nid,page,time\nann,/a,1\n", csv("1"), "line 3: this row could be the header: name the fields", csv("id"), "ann"},
		{"Visits,by page,Monday\n,,\nid,page\nann,/a\n", csv(""), "line 3: this row could be the header", csv("id"), "ann"},
		{"# visits, by page\nid,page\nann,/a\n", csv("1"), "line 2: this row could be the header", csv("id"), "ann"},
		{"a,b,\n\nx,y,z\n", csv(""), "--header", Options{CSV: true, Header: true}, "x\x00y\x00z"},
		{"word\n\nword\nfig\n", csv("word"), "number the fields and give --header", Options{CSV: true, Fields: "1", Header: true}, "word fig"},
		{"word\n\nword\nfig\n", csv("word"), "number the fields", csv("1"), "word fig"},
		{"# a remark\nid,page\nann,/a\n", csv("1"), "name the fields", csv("id"), "ann"},
		{"id\tnote\n1\t\"Hi\n2\tx\n3\t6ft2\"\n4\ty\n", csv("id"), `line 2: a quoted field holds both a newline and a tab, so it may be ` +
			`several rows; if quotes are data in this file, give --header -d '\t' without --csv`,
			Options{Header: true, Separator: `\t`, Fields: "id"}, "1 2 3 4"},
		{"id,note\n1,\"Hi\" there\n", csv(""), "--header -d ','", Options{Header: true, Separator: ","}, `1,"Hi" there`},
		{school, csv("03"), `'"03"' for the name`, csv(`"03"`), "c"},
		{school, Options{CSV: true, Header: true, Fields: "03"}, "+3 for the number", Options{CSV: true, Header: true, Fields: "+3"}, "b"},
		{"a 1\nx y\n", Options{Header: true, Fields: "1"}, `'"1"'`, Options{Header: true, Fields: `"1"`}, "y"},
		{"user,role\n\nann,user\n", csv("user"), "number the fields and give --header", Options{CSV: true, Fields: "1", Header: true}, "ann"},
		{"user,role\n\nann,user\n", csv("user"), "number the fields", csv("1"), "ann"},
	} {
		wantError(t, read(t, c.doubt, c.text), c.message)
		if got := read(t, c.settled, c.text); got.err != "" || strings.Join(got.keys, " ") != c.keys {
			t.Errorf("%q: got %q %s, want %q", c.text, got.keys, got.err, c.keys)
		}
	}
}

func TestAFirstRowWithANumberIsInDoubt(t *testing.T) {
	for _, cell := range []string{"7", "-1.5", " 1e-5", `"1,50"`, "$3", "12 %", "2026-12-01", "2026-12-01T10:00:00Z", "10.0.0.1"} {
		wantError(t, read(t, Options{CSV: true}, "\nann,"+cell+"\n"), "line 2: the first row holds the number")
	}
	for _, cell := range []string{"q1", "3p", "2026 sales", "NaN", "#", "%", "e"} {
		wantKeys(t, Options{CSV: true, Fields: "1"}, "name,"+cell+"\nann,1\n", "ann")
	}
}

func TestOnlySomeLaterRowsMayBeTheHeader(t *testing.T) {
	for _, top := range []string{"a,b,c\n\n", "a,b,c\n,,\n", "a;b;c\n;;\n", "# a, b, c\n", "Report\n", "Report,,,\n", "Visits, by page\n", "\"Best\" pages\n"} {
		wantKeys(t, Options{CSV: true, Fields: "id"}, top+"id;page\nann;/a\n", "ann")
	}
	for _, row := range []string{"3,ID", "id,3", "id", "3,a;ID", "3,ID,"} {
		got := read(t, Options{CSV: true, Fields: "id"}, "user_id,country\n1,US\n"+row+"\n4,FR\n")
		wantError(t, got, `line 1: no field is named "id": the header has 1="user_id" 2="country"`)
	}
}

func TestATitleWithTheNameOfAFieldIsInDoubt(t *testing.T) {
	for _, text := range []string{
		"Grouped by,id\n\nid,page\nann,/a\n",
		"Key,ID,,\nDate,Monday,,\nid,page,2025,2026\nann,/a,1,2\n",
		"ID,,\n\npage,id,time\n",
		"ID,,\n\nid,page,time\n",
		"ID\n\npage;id\n/a;ann\n",
		"ID\n\nid\tpage\n",
		"id,report,all\n\nid,page\nann,/a\n",
		"id,all\n\nid,2025,2026\nann,1,2\n",
		"id,all,\n,,\nid,2025,2026\nann,1,2\n",
		"Visits, id\n\npage;id\n/a;ann\n",
		"ID; by page\n\nid,page\nann,/a\n",
		"ID\n\nid\nann\n",
	} {
		wantError(t, read(t, Options{CSV: true, Fields: "id"}, text), "line 3: this row could be the header")
	}
}

func TestAHeaderWithoutCSV(t *testing.T) {
	got := wantKeys(t, Options{Header: true, Fields: "user", By: "3"}, "\nPID  User CMD\n1 root \"a b\nPID USER CMD\n2\tann c\n", "root", "ann")
	if got.header != "PID  User CMD" || !slices.Equal(got.groups, []string{`"a`, "c"}) {
		t.Errorf("got %#v", got)
	}
	wantKeys(t, Options{Header: true, Fields: "b", Separator: "=>"}, "Title\na=>b\n1=>\"2\n", `"2`)
	wantKeys(t, Options{Header: true}, "a b\n1  2\n", "1  2")
}

func TestAHeaderInsideAFile(t *testing.T) {
	for _, fields := range []string{"", "1", "a"} {
		o := Options{CSV: true, Fields: fields}
		for _, repeat := range []string{"a,b", `"A", b `, "a,b,", "\ufeffa,b"} {
			if got := read(t, o, "a,b\n1,2\n"+repeat+"\n3,4\n"); len(got.keys) != 2 || got.err != "" {
				t.Errorf("%q: got %#v", repeat, got)
			}
		}
		wantError(t, read(t, o, "a,b\n1,2\nB,a\n2,1\n"), "line 3: the header's names come again in another order")
	}
}

func TestDataIsNotTakenForTheHeader(t *testing.T) {
	wantKeys(t, Options{CSV: true, Fields: "user"}, "user,role\nann,user\nuser,admin\n", "ann", "user")
	wantKeys(t, Options{CSV: true, Fields: "word"}, "word,count\nword,5\n", "word")
	wantKeys(t, Options{CSV: true, Fields: "page"}, "day,type,page\n2026-12-01,page,/a\n", "/a")
	wantKeys(t, Options{CSV: true, Fields: "page"}, "tags,page\nnew;page,/a\n", "/a")
	wantKeys(t, Options{CSV: true, Fields: "word"}, "word\nfig\n\"a, word\"\n", "fig", "a, word")
	wantKeys(t, Options{CSV: true, Fields: "1"}, "word,German\nword,Wort\n", "word")
	wantKeys(t, Options{CSV: true, Fields: "name"}, "name,type\n\nname,text\n\nname\n\n3,name\n", "name", "name", "3")
	wantKeys(t, Options{CSV: true, Fields: "word"}, "word\nword\n\nword\n", "word", "word")
	wantKeys(t, Options{CSV: true, Fields: "word"}, "word,note\nword\n\nword\n", "word", "word")
	wantKeys(t, Options{CSV: true}, "a,b,\nx,y,z\n", "x\x00y\x00z")
	wantKeys(t, Options{CSV: true, Fields: "a"}, "a,b,\nx,y,z\n", "x")
	wantKeys(t, Options{CSV: true, Fields: "1"}, "id,visits,\nann,5,a remark\n", "ann")
}

type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), len(p)/len(e))), nil
}

func TestAnEndlessRecordReachesTheLimit(t *testing.T) {
	rests := []endless{"x", endless(strings.Repeat("1,2", 100) + "\n")}
	if !testing.Short() {
		rests = append(rests, "1,2\n", "\n", "\",\"\n")
	}
	for _, rest := range rests {
		text := io.MultiReader(strings.NewReader("a,b\n\""), rest)
		got := readStream(t, Options{CSV: true, Fields: "a"}, text)
		wantError(t, got, "in: line 2: ")
		wantError(t, got, "longer than the limit of 4 MiB")
	}
}
