package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"xtcprob/cmd/xtc-prob/internal/records"
)

// A column's name is that of its field, such as page or field7, and then any period, as in time:day.
var (
	numbered   = regexp.MustCompile(`^field[0-9]+$`)
	withPeriod = regexp.MustCompile(`(?s)^(.*?)(?::(hour|day|week|month))?$`)
)

func splitName(column string) (field string, period records.Period) {
	match := withPeriod.FindStringSubmatch(column)
	return match[1], records.Period(match[2])
}

func joinName(field string, period records.Period) string {
	if period == "" {
		return field
	}
	return field + ":" + string(period)
}

func numberedName(column int) string { return fmt.Sprint("field", column+1) }

// sameField lets a number match any name, since it depends on the layout of a log.
func sameField(a, b string) bool {
	return strings.EqualFold(a, b) || numbered.MatchString(a) || numbered.MatchString(b)
}

func sameColumn(a, b string) bool {
	fieldA, periodA := splitName(a)
	fieldB, periodB := splitName(b)
	return sameField(a, b) || periodA == periodB && sameField(fieldA, fieldB)
}

// MatchColumns fails if groups with those columns mean something else than the table's. The table
// keeps the better names.
func (t *Table) MatchColumns(names []string) error {
	if !slices.EqualFunc(t.Columns, names, sameColumn) {
		return fmt.Errorf("it is grouped by %q, but the earlier input by %q", names, t.Columns)
	}
	for i, name := range names {
		ours, ourPeriod := splitName(t.Columns[i])
		theirs, theirPeriod := splitName(name)
		if !numbered.MatchString(ours) {
			continue
		}
		if !numbered.MatchString(theirs) {
			ours = theirs
		}
		t.Columns[i] = joinName(ours, cmp.Or(ourPeriod, theirPeriod))
	}
	return nil
}
