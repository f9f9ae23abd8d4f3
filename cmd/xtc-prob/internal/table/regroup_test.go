package table

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"xtcprob/cmd/xtc-prob/internal/records"
)

func readBy(list string, withText bool, text string) (*Table, error) {
	t, _, err := Grouping{must(records.NewParser(records.Options{By: list})).By(), withText}.Read(strings.NewReader(text))
	return t, err
}

func TestRegroupingIsCountingByTheNewGroups(t *testing.T) {
	// The visits span a New Year, and some pages have more visitors than a sketch keeps exactly.
	countBy := func(columns string, group func(at time.Time, page string) string) string {
		table, random := tableOf(columns, 8, 3), rand.New(rand.NewPCG(1, 2))
		var groups, keys []string
		for range 3000 {
			at := time.Date(2026, time.December, 20, random.IntN(20*24), 0, 0, 0, time.UTC)
			groups = append(groups, group(at, fmt.Sprint("/", random.IntN(1+random.IntN(30)))))
			keys = append(keys, strconv.Itoa(random.IntN(1000)))
		}
		must(0, table.Add(groups, keys))
		return textOf(table)
	}
	hours := countBy("time:hour path", func(at time.Time, page string) string { return at.Format("2006-01-02T15\x00") + page })
	days := countBy("time:day path", func(at time.Time, page string) string { return at.Format("2006-01-02\x00") + page })
	pages := countBy("path", func(_ time.Time, page string) string { return page })
	months := countBy("path time:month", func(at time.Time, page string) string { return page + at.Format("\x002006-01") })
	weeks := countBy("time:week", func(at time.Time, _ string) string {
		year, week := at.ISOWeek()
		return fmt.Sprintf("%d-W%02d", year, week)
	})
	for list, want := range map[string]string{
		"time:day,path": days, "1:day,2": days, "path": pages, "2": pages, "PATH,time:month": months, "1:week": weeks,
	} {
		for _, from := range []string{hours, days, want} {
			if from == want && list[0] <= '9' {
				continue // The numbers are places in the first two.
			}
			if got := textOf(must(readBy(list, false, from))); got != want {
				t.Errorf("--by %s of %.30q gives %.60q, want %.60q", list, from, got, want)
			}
		}
	}
}

func TestTheColumnsThatAListChooses(t *testing.T) {
	for _, c := range []struct {
		columns, list string
		withText      bool
		want          string // the new columns and the row, or the start of an error
	}{
		{"day page", "page,day", false, "page day: b 2026-12-01"},
		{"day page", "2,1", false, "page day: b 2026-12-01"},
		{"day page", "2,1", true, "day page: 2026-12-01 b"},
		{"day page", "2", true, "page: b"},
		{"day page", "4,7", false, "day page: 2026-12-01 b"},
		{"day page", "4:month,7", true, "day:month page: 2026-12 b"},
		{"day page", "3", false, "line 1: the table has no column 3"},
		{"day page", "town", false, `line 1: no field is named "town"`},
		{"day page", "page,town", false, `line 1: no field is named "town"`},
		{"day page", "page:day", false, `line 2: cannot tell the day of "b"`},
		{"day 1", "1", false, "line 1: 1 is a column's number and another's name"},
		{"field4:day field7", "7", false, "field7: b"},
		{"field4:day field7", "2", false, "field7: b"},
		{"field4:day field7", "7,4:week", true, "field7 field4:week: b 2026-W49"},
		{"field4:day field7", "time:day,path", true, "time:day path: 2026-12-01 b"},
		{"field4:day field7", "field7,town", false, `line 1: no field is named "town"`},
		{"field2 field1", "2,1", false, "field2 field1: 2026-12-01 b"},
		{"field2 field3", "2", false, "line 1: a number in --by is one column's place and in another's name"},
		{"field2 field3", "2", true, "field2: 2026-12-01"},
		{"field2 field3", "field3", false, "field3: b"},
		{"time:day page", "time", false, "time:day: 2026-12-01"},
		{"time:day page", "time:hour", false, `line 1: the column "time:day" does not tell the hour`},
		{"time:week page", "time:month", false, `line 1: the column "time:week" does not tell the month`},
		{"time:day time:week", "time:week", false, "time:week: b"},
		{"", "2,1:month", false, "field2 field1:month: b 2026-12"},
	} {
		text := "2026-12-01\tb\t" + cell("ann") + "\n"
		if c.columns != "" {
			text = strings.ReplaceAll(c.columns, " ", "\t") + "\txtc_hll\n" + text
		}
		table, err := readBy(c.list, c.withText, text)
		got := fmt.Sprint(err)
		if err == nil {
			got = strings.NewReplacer("\txtc_hll\n", ": ", "\t"+cell("ann")+"\n", "", "\t", " ").Replace(textOf(table))
		}
		if got != c.want && (err == nil || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestRegroupingKeepsNULLApart(t *testing.T) {
	text := "day\tpage\ts\n\\N\ta\t" + cell("ann") + "\n\\N\t\\N\t" + cell("bob") + "\n\ta\t" + cell("cy") + "\n"
	wantCounts(t, must(readBy("day:month", false, text)), "2\t\\N\n1\t\n")
	wantCounts(t, must(readBy("page", false, text)), "2\ta\n1\t\\N\n")
}

func TestColumnsOfOtherPeriodsDoNotMerge(t *testing.T) {
	for names, want := range map[string]string{
		"time:day TIME:day": "time:day", "field4:day time:day": "time:day", "field4 time:day": "time:day", "field4:day field1": "field4:day",
		"time:day time:week": "", "field4:day time:week": "", "field4:day field4:hour": "", "time time:day": "", "time:day ts:day": "",
	} {
		ours, theirs, _ := strings.Cut(names, " ")
		table := New([]string{ours})
		if err := table.MatchColumns([]string{theirs}); (err != nil) != (want == "") || err == nil && table.Columns[0] != want {
			t.Errorf("%s: %q, %v", names, table.Columns, err)
		}
	}
}
