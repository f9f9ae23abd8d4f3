package records

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Field is chosen by its name, or else by its column.
type Field struct {
	Name   string
	Column int // from 0
	Period Period
	number string // the column as it was typed
}

// lazyPattern is compiled at its first use, which spares most runs a twentieth of their start-up.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// fieldInList matches a name in quotes or a bare word, then a period, and then the end of the field.
var fieldInList = lazyPattern(`(?s)^\s*(?:"((?:[^"]|"")*)"|([^,]*?))(?::(hour|day|week|month))?\s*(,|$)`)

func parseFields(option, list string) (fields []Field, _ error) {
	for more := list != ""; more; {
		match := fieldInList().FindStringSubmatch(list)
		quoted, word := strings.TrimSpace(match[1]), match[2]
		f := Field{Name: cmp.Or(word, strings.ReplaceAll(quoted, `""`, `"`)), Period: Period(match[3])}
		switch number, err := strconv.ParseInt(word, 10, 32); {
		case err == nil && number > 0:
			f.Name, f.Column, f.number = "", int(number)-1, word
		case err == nil || f.Name == "":
			return nil, fmt.Errorf("%s: %q is not a field: give names, or numbers from 1 on, such as 2,5", option, word)
		}
		fields, list, more = append(fields, f), list[len(match[0]):], match[4] != ""
	}
	return fields, nil
}

func (f Field) isNamed() bool    { return f.Name != "" }
func (f Field) isNumbered() bool { return f.Name == "" }

func hasName(name string) func(cell string) bool {
	return func(cell string) bool { return strings.EqualFold(strings.TrimSpace(cell), name) }
}

// Find returns the field's column under a header, or -1 if that lacks its name. A column
// that was chosen by number may lie beyond it.
func (f Field) Find(header []string) (column int, err error) {
	if f.isNumbered() {
		if other := slices.IndexFunc(header, hasName(f.number)); other >= 0 && other != f.Column {
			return 0, fmt.Errorf(`%s is a column's number and another's name: write '"%[1]s"' for the name, or +%d for the number`,
				f.number, f.Column+1)
		}
		return f.Column, nil
	}
	column = slices.IndexFunc(header, hasName(f.Name))
	if column < 0 {
		return -1, fmt.Errorf("no field is named %q: the header has %s", f.Name, describe(header))
	} else if slices.ContainsFunc(header[column+1:], hasName(f.Name)) {
		return 0, fmt.Errorf("the header has two fields named %q: choose one by its number", f.Name)
	}
	return column, nil
}

func (f Field) label(header []string) string {
	name := f.Name
	if name == "" && f.Column < len(header) {
		name = strings.TrimSpace(header[f.Column])
	}
	name = cmp.Or(name, fmt.Sprint("field", f.Column+1))
	if f.Period != "" {
		name += ":" + string(f.Period)
	}
	return name
}

func columnsOf(fields []Field) (columns []int) {
	for _, f := range fields {
		columns = append(columns, f.Column)
	}
	return columns
}

func (p *Parser) hasNames() bool { return slices.ContainsFunc(p.fields, Field.isNamed) }

// lackedName fails if the row lacks the name of a field.
func (p *Parser) lackedName(row []string) error {
	for _, f := range p.fields {
		if column, err := f.Find(row); column < 0 {
			return err
		}
	}
	return nil
}

func (p *Parser) columnsIn(header []string) (columns []int, err error) {
	columns = make([]int, len(p.fields))
	for i := 0; i < len(columns) && err == nil; i++ {
		columns[i], err = p.fields[i].Find(header)
	}
	return columns, err
}
