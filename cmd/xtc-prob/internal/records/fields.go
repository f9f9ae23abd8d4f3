package records

import (
	"encoding/csv"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// A field is chosen by its name in a CSV header, or else by its column.
type field struct {
	name   string
	column int // from 0
}

// parseFields reads the list as a row of CSV, so that a name with a comma can be quoted.
func parseFields(option, list string, allowsNames bool) ([]field, error) {
	if list == "" {
		return nil, nil
	}
	items := csv.NewReader(strings.NewReader(list))
	items.LazyQuotes, items.TrimLeadingSpace = true, true
	words, err := items.Read()
	if err != nil {
		return nil, fmt.Errorf("%s: %q is not a list of fields", option, list)
	}
	fields := make([]field, len(words))
	for i, word := range words {
		word = strings.TrimSpace(word)
		switch number, err := strconv.ParseInt(word, 10, 32); {
		case err == nil && number > 0:
			fields[i].column = int(number) - 1
		case err == nil || word == "" || !allowsNames:
			return nil, fmt.Errorf("%s: %q is not a field: give numbers from 1 on, such as 2,5, or names with --csv", option, word)
		default:
			fields[i].name = word
		}
	}
	return fields, nil
}

func (f field) label() string {
	if f.name != "" {
		return f.name
	}
	return fmt.Sprint("field", f.column+1)
}

func columnsOf(fields []field) (columns []int) {
	for _, f := range fields {
		columns = append(columns, f.column)
	}
	return columns
}

// A picker makes keys and groups from the fields of records.
type picker struct {
	parser  *Parser
	key, by []int // columns. With no key columns, the key is the whole record
	needed  int   // fields in a record
	tally   struct {
		skipped      int64
		hadFields    bool
		firstLacking string // describes the first record with too few fields
	}
}

func (p *picker) choose(key, by []int) {
	p.key, p.by, p.needed = key, by, slices.Max(slices.Concat(key, by, []int{0}))+1
}

// pick adds a record that is not an empty row to the batch, or counts it as skipped.
func (p *picker) pick(b *Batch, record string, fields []string) {
	if len(fields) < p.needed {
		if p.tally.skipped++; p.tally.firstLacking == "" {
			p.tally.firstLacking = describe(fields)
		}
		return
	}
	p.tally.hadFields = true
	key := record
	if p.key != nil {
		if key = b.join(fields, p.key); len(key) < len(p.key) { // nothing but the NULs between fields
			p.tally.skipped++
			return
		}
	}
	b.Keys, b.Records = append(b.Keys, key), append(b.Records, record)
	if p.by != nil {
		b.Groups = append(b.Groups, b.join(fields, p.by))
	}
}

// describe shows the start of a record in a message.
func describe(fields []string) string {
	const mostFields, mostCharacters = 20, 60
	var shown []string
	for i, field := range fields[:min(len(fields), mostFields)] {
		shown = append(shown, fmt.Sprintf("%d=%.*q", i+1, mostCharacters, field))
	}
	if len(fields) > mostFields {
		shown = append(shown, "...")
	}
	return strings.Join(shown, " ")
}

func isBlank(field string) bool {
	for i := range len(field) {
		if field[i] != ' ' && field[i] != '\t' {
			return false
		}
	}
	return true
}

func allBlank(fields []string) bool {
	return !slices.ContainsFunc(fields, func(field string) bool { return !isBlank(field) })
}

func (r *Reader) fillWithFields(b *Batch) error {
	err := r.lines.next(b)
	b.Keys, b.Records = b.keys, b.lines[:0]
	separator := r.picker.parser.options.Separator
	fields := make([]string, 0, 32)
	for _, line := range b.lines {
		if separator == "" {
			if fields = splitAtBlanks(fields[:0], line, r.picker.needed); len(fields) == 0 {
				continue
			}
		} else {
			fields = splitAt(fields[:0], line, separator, r.picker.needed)
			if allBlank(fields) && isBlank(strings.ReplaceAll(line, separator, "")) {
				continue
			}
		}
		r.picker.pick(b, line, fields)
	}
	b.keys = b.Keys
	return err
}

// splitAt appends the first fields of a line, up to `most`.
func splitAt(fields []string, line, separator string, most int) []string {
	for more := true; more && len(fields) < most; {
		var field string
		field, line, more = strings.Cut(line, separator)
		fields = append(fields, field)
	}
	return fields
}

// splitAtBlanks is splitAt for the fields of awk, which are the runs of bytes that are not blank.
func splitAtBlanks(fields []string, line string, most int) []string {
	start, afterBlank := -1, uint64(1)
	for at := 0; at < len(line); at += blockSize {
		blanks := blanksOf(line[at:])
		for edges := blanks ^ (blanks<<1 | afterBlank); edges != 0; edges &= edges - 1 {
			if edge := at + bits.TrailingZeros64(edges); start < 0 {
				start = edge
			} else if fields, start = append(fields, line[start:edge]), -1; len(fields) == most {
				return fields
			}
		}
		afterBlank = blanks >> (blockSize - 1)
	}
	if start >= 0 {
		fields = append(fields, line[start:])
	}
	return fields
}
