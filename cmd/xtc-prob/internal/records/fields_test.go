package records

import (
	"slices"
	"testing"
)

func TestFields(t *testing.T) {
	got := wantKeys(t, Options{Fields: "3,1", By: "2"}, " a\tb  c d\n\n \t\nshort one\nx y z\r\n", "c\x00a", "z\x00x")
	if !slices.Equal(got.records, []string{" a\tb  c d", "x y z"}) || !slices.Equal(got.groups, []string{"b", "y"}) || len(got.keyless) != 1 {
		t.Errorf("got %#v", got)
	}
	if got := wantKeys(t, Options{Fields: "2,3", Separator: "::"}, "a::b::\n::::\nc::::\nd\n", "b\x00"); len(got.keyless) != 2 {
		t.Errorf("got %#v", got)
	}
	wantKeys(t, Options{Fields: "2", Separator: `\t`}, "a b\tc d\n", "c d")
	wantKeys(t, Options{By: "2"}, "a b c\n", "a b c")
	wantError(t, read(t, Options{Fields: "3"}, "\na,b c\nd\n"), `in: no record has field 3: the first has 1="a,b" 2="c"`)
}

func TestBadOptions(t *testing.T) {
	for _, o := range []Options{{Fields: "0"}, {Fields: "1,"}, {Fields: "1-3"}, {Fields: "page"}, {Fields: "4:year"}, {Fields: `""`}, {CSV: true, NoHeader: true, Fields: "a"}, {Header: true, NoHeader: true},
		{Log: true, Fields: "1"}, {Log: true, JSON: true}, {JSON: true, CSV: true}, {Log: true, Fields: "ip", Separator: ","}, {Separator: ","},
		{CSV: true, Fields: "-1"}, {CSV: true, Separator: "::"}, {CSV: true, Separator: `"`},
		{CSV: true, ZeroTerminated: true}, {By: "1", AllowNUL: true}} {
		if _, err := NewParser(o); err == nil {
			t.Errorf("%+v is accepted", o)
		}
	}
}

func TestNamesInGroupsAreRefusedOnceTextIsRead(t *testing.T) {
	wantError(t, read(t, Options{By: "page"}, "a\n"), `"page" is not a field`)
}

func TestRecordsWithoutAKeyKeepTheirPlace(t *testing.T) {
	got := wantKeys(t, Options{Fields: "2", Separator: ","}, "a\nb,1\n\n,\nc,\nd,2\ne\n", "1", "2")
	if !slices.Equal(got.keyless, []string{"0:a", "1:c,", "2:e"}) ||
		got.warning != `records with an empty or missing key: 3; in: line 1 lacks field 2: 1="a"` {
		t.Errorf("got %#v", got)
	}
}

func TestGroupNames(t *testing.T) {
	p := parserOf(t, Options{CSV: true, By: ` 1, 2:day,"a,""b":week,"x:day",ts:hour,9`})
	if got := p.GroupNames(); !slices.Equal(got, []string{"field1", "field2:day", `a,"b:week`, "x:day", "ts:hour", "field9"}) {
		t.Errorf("got %q", got)
	}
}
