package records

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTheFieldsOfJSON(t *testing.T) {
	const line = ` {"ip":"old", "a" : {"ip":"x", "b":{"c":"\u00e9\"\/\ud83c\udf50"}, "d.e":1.50}, "ip":"::1", "\u0066.g":true, ` +
		`"list":["p",{"q":"r"}], "7":"seven", "a*":"star", "empty":""} `
	for fields, want := range map[string][]string{
		"ip": {"::1"}, "a.b.c": {`é"/🍐`}, "a.d.e,f.g": {"1.50", "true"}, "7,a*,empty": {"seven", "star", ""}, "ip,ip": {"::1", "::1"},
		"list.0,list.1,list.1.q": {"p", `{"q":"r"}`, "r"}, "": {line},
	} {
		wantFields(t, Options{JSON: true, Fields: fields}, "\n"+line+"\r\n", want...)
	}
	for _, name := range []string{"IP", "b.c", "a.ip.x", "list.2", "a.", "ab", "i*"} {
		wantError(t, read(t, Options{JSON: true, Fields: name}, line), `in: no record has field "`+name+`"`)
	}
}

func TestNullIsAMissingField(t *testing.T) {
	got := wantKeys(t, Options{JSON: true, Fields: "a.b"}, `{"a":{"b":null}}`+"\n"+`{"a":null}`+"\n{}\n"+`{"a":{"b":"null"}}`, "null")
	if len(got.keyless) != 3 || !strings.HasSuffix(got.warning, `in: line 1 lacks field "a.b": {"a":{"b":null}}`) {
		t.Errorf("got %#v", got)
	}
}

func TestTheLastOfTwoEqualKeysCounts(t *testing.T) {
	const first = `{"a":{"b":{"c":1}},`
	for line, want := range map[string][]string{
		first + `"a":null}`: nil, first + `"a":{"b":{}}}`: nil, first + `"a":{"b":{"c":2}}}`: {"2", "2"},
		`{"a":{"b":{"c":1},"b":7}}`: nil, `{"a.b":{"c":1},"a.b":[]}`: nil,
		// These keys differ.
		first + `"a.b":{}}`: {"1", "1"}, `{"a.b.c":1,"a":{"d":2}}`: {"1", "1"}, `{"a.b":{"c":1},"a":null}`: {"1", "1"},
	} {
		if got := read(t, Options{JSON: true, Fields: "a.b.c"}, line+"\n"+line); !slices.Equal(got.keys, want) {
			t.Errorf("%s: got %q, want %q", line, got.keys, want)
		}
	}
	wantError(t, read(t, Options{JSON: true, Fields: "a,a.b"}, `{"a":{"b":1},"a":2}`), `no record has field "a.b"`)
}

func TestALineThatIsNoObjectHasNoKey(t *testing.T) {
	const line = `{"a":"b","c":[1,{"d":"\""}]}`
	misfits := []string{`["a"]`, `"a"`, line + line, line + ",", line + "{", line + `"`, `{"a":"b",}`, `{"a":"\x41"}`, `{a:1}`, "starting up"}
	for size := 1; size < len(line); size++ {
		misfits = append(misfits, line[:size])
	}
	for _, misfit := range misfits {
		got := wantKeys(t, Options{JSON: true, Fields: "a"}, "{}\n"+line+"\n"+misfit, "b")
		if !strings.HasSuffix(got.warning, "in: line 3 does not fit JSON with one object on each line: "+misfit) {
			t.Errorf("%s: got %#v", misfit, got)
		}
	}
	wantError(t, read(t, Options{JSON: true}, "{\n\"a\": 1\n}\n"), "in: no line fits JSON with one object on each line: line 1 is {")
}

func TestAGroupFromJSONHoldsNoNUL(t *testing.T) {
	got := wantKeys(t, Options{JSON: true, Fields: "a", By: "b"}, `{"a":1,"b":"\u0000"}`+"\n"+`{"a":"\u0000","b":2}`, "\x00")
	if !slices.Equal(got.groups, []string{"2"}) || !strings.Contains(got.warning, "cannot hold a NUL") {
		t.Errorf("got %#v", got)
	}
}

func TestTheLimitOnNesting(t *testing.T) {
	nested := func(depth int) string {
		return `{"a":"\"` + strings.Repeat("[", 2*deepestNesting) + `","b":1,"c":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
	}
	wantKeys(t, Options{JSON: true, Fields: "b"}, nested(deepestNesting), "1")
	wantError(t, read(t, Options{JSON: true, Fields: "b"}, nested(deepestNesting+1)), "line 1: the JSON is nested deeper than the limit of 1000")
}

func TestALineIsReadAlikeAfterAnyOther(t *testing.T) {
	lines := []string{`{"a":1,"b":{"c":[2, 3]}}`, `{"a":"x","b":{"c":[{}, "y"]}}`, `{"a":[{"a":4}],"b":{"c":[5,  6]}}`, `{"a": 7,"b":{"c":[8, 9]}}`,
		`{"a":1,"b":{"c":[2, 3]},"a":2}`, `{"a":1,"b":null}`, `{"a":1,"b":{"c":[2, 3]}`, `{"a":01,"b":{"c":[2, 3]}}`, `{"a":,"b":{"c":[2, 3]}}`, `{}`}
	for _, before := range lines {
		for _, line := range lines {
			checkAfter(t, before, line)
		}
	}
}

func TestAPlainStringEndsAtItsFirstSpecialByte(t *testing.T) {
	for b := range 256 {
		for before := range 18 {
			text := `"` + strings.Repeat("é", 9)[:before] + string([]byte{byte(b)}) + `x"`
			want := len(text)
			if b == '"' {
				want = before + 2
			} else if b < ' ' || b == '\\' {
				want = 0
			}
			padded := new(Batch).keep(text)
			if got, cut := sizeOfPlainString(padded), sizeOfPlainString(padded[:before+1]); got != want || cut != 0 {
				t.Errorf("%q: got %d, want %d, and %d when it is cut short", text, got, want, cut)
			}
		}
	}
}

func checkAfter(t *testing.T, before, line string) {
	for _, fields := range []string{"a", "a,b.c.1", "b,b.c"} {
		keysOf := func(text string) []string {
			return readStream(t, Options{JSON: true, Fields: fields}, strings.NewReader("\n"+text)).keys
		}
		if got, want := keysOf(before+"\n"+line), append(keysOf(before), keysOf(line)...); !slices.Equal(got, want) {
			t.Errorf("%s of %s and then %s: got %q, want %q", fields, before, line, got, want)
		}
	}
}

// FuzzJSON compares a line with what encoding/json makes of it, and reads it after a similar line.
func FuzzJSON(f *testing.F) {
	const usual = `{"a":"\u00e9\n","b":{"c":[1e3,true]}}`
	for _, line := range []string{usual, `{"b":{"c":"x"},"a":-0.5} `, `{"a":"\ud800x"}{`} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if strings.ContainsAny(line, "\r\n\x00\ufeff") || !utf8.ValidString(line) || isTooDeep(line) {
			t.Skip()
		}
		read(t, Options{JSON: true, Fields: "b,b.c.0", By: "a:day"}, "\n"+line)
		checkAfter(t, usual, line)
		checkAfter(t, line, usual)
		var object map[string]json.RawMessage
		var want []string
		isObject := json.Unmarshal([]byte(line), &object) == nil && object != nil
		if key := string(object["a"]); isObject && key != "" && key != "null" && key != `""` {
			json.Unmarshal(object["a"], &key) // A value that is no string stays as it is.
			want = append(want, key)
		}
		got := read(t, Options{JSON: true, Fields: "a"}, "\n"+line)
		if len(want) == 1 && len(got.keys) == 1 && strings.ContainsRune(want[0], utf8.RuneError) {
			want = got.keys // RFC 8259 does not say what half a surrogate pair means, and the libraries differ.
		}
		if !slices.Equal(got.keys, want) || strings.Contains(got.err, "no line fits") != (!isObject && !isBlank(line)) {
			t.Errorf("%q: got %#v, want %q", line, got, want)
		}
	})
}
