package table

import (
	"fmt"
	"slices"
	"strings"

	"xtcprob/cmd/xtc-prob/internal/records"
)

// A Grouping chooses the columns by which a table is read. The zero value keeps them all.
type Grouping struct {
	By []records.Field
	// WithText means that By also chooses the fields of some text, so its numbers are the text's.
	WithText bool
}

// A source is where a new column comes from.
type source struct {
	column   int
	calendar *records.Calendar // nil if the values stay as they are
}

// sources also names the new columns.
func (g Grouping) sources(columns []string) (sources []source, names []string, err error) {
	by := g.By
	if by == nil {
		by = make([]records.Field, len(columns))
	}
	chosen, err := g.choose(columns)
	if err != nil {
		return nil, nil, err
	}
	for i, column := range chosen {
		from := source{column: column}
		field, period := splitName(columns[column])
		if wanted := by[i].Period; wanted != "" && wanted != period {
			if period != "" && period != "hour" && (period != "day" || wanted == "hour") {
				return nil, nil, fmt.Errorf("the column %q does not tell the %s", columns[column], wanted)
			}
			from.calendar, period = records.NewCalendar(wanted), wanted
		}
		if numbered.MatchString(field) && by[i].Name != "" {
			field, _ = splitName(by[i].Name)
		}
		sources, names = append(sources, from), append(names, joinName(field, period))
	}
	return sources, names, nil
}

// choose finds the column of each field. The numbers are either those in names such as field7, or
// places in the table. Or the list is the one that made the table, from text of another layout.
func (g Grouping) choose(columns []string) ([]int, error) {
	all, fields := make([]int, len(columns)), make([]string, len(columns))
	for i, name := range columns {
		all[i] = i
		fields[i], _ = splitName(name)
	}
	if g.By == nil {
		return all, nil
	}
	byName, notByName := find(numbersAsNames(g.By), columns, fields)
	byPlace, notByPlace := find(g.By, columns, fields)
	fitsAsItIs := slices.EqualFunc(g.By, fields, func(f records.Field, name string) bool {
		return f.Name == "" || !numbered.MatchString(f.Name) && sameField(f.Name, name)
	})
	switch {
	case notByName == nil && (notByPlace != nil || g.WithText || slices.Equal(byName, byPlace) || slices.Equal(byName, all)):
		return byName, nil
	case notByName == nil:
		return nil, fmt.Errorf("a number in --by is one column's place and in another's name: choose among %s by name",
			strings.Join(fields, ","))
	case fitsAsItIs && (notByPlace != nil || g.WithText):
		return all, nil
	}
	return byPlace, notByPlace
}

func numbersAsNames(by []records.Field) []records.Field {
	named := slices.Clone(by)
	for i, f := range by {
		if f.Name == "" {
			named[i].Name = numberedName(f.Column)
		}
	}
	return named
}

// find prefers a column that has the field's period too, since a table may have one time twice.
func find(by []records.Field, columns, fields []string) (chosen []int, _ error) {
	for _, f := range by {
		column, err := f.Find(fields)
		if f.Name != "" {
			if exact, notFound := (records.Field{Name: joinName(f.Name, f.Period)}).Find(columns); notFound == nil {
				column, err = exact, nil
			}
		}
		if err != nil {
			return nil, err
		}
		if column >= len(columns) {
			return nil, fmt.Errorf("the table has no column %d: it is grouped by %q", column+1, columns)
		}
		chosen = append(chosen, column)
	}
	return chosen, nil
}

func keepAll(sources []source, columns int) bool {
	for column := range columns {
		if !slices.Contains(sources, source{column: column}) {
			return false
		}
	}
	return true
}

// regroup appends the fields of a row's new group.
func regroup(group, row [][]byte, sources []source) ([][]byte, error) {
	for _, from := range sources {
		field := row[from.column]
		if from.calendar != nil && field != nil {
			label, err := from.calendar.Of(string(field))
			if err != nil {
				return nil, err
			}
			field = []byte(label)
		}
		group = append(group, field)
	}
	return group, nil
}
