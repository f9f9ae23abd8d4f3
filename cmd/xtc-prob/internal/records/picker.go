package records

import (
	"fmt"
	"slices"
	"strings"
)

// A picker makes keys and groups from the fields of records, alike for all formats.
type picker struct {
	parser  *Parser
	tally   *tally
	line    int64    // where the record starts
	key, by []column // with no key columns, the key is the whole record
	needed  int      // fields in a record
}

// A column is a chosen field's place among those of a record.
type column struct {
	index    int
	calendar *Calendar // nil unless the field has a period
}

// choose takes an index for each of the parser's fields.
func (p *picker) choose(indexes []int) {
	columns := make([]column, len(indexes))
	for i, f := range p.parser.fields {
		columns[i].index = indexes[i]
		if f.Period != "" {
			columns[i].calendar = NewCalendar(f.Period)
		}
	}
	p.key, p.by = columns[:len(p.parser.key):len(p.parser.key)], columns[len(p.parser.key):]
	p.needed = slices.Max(append([]int{-1}, indexes...)) + 1
}

// pick adds a record that is not an empty row to the batch.
func (p *picker) pick(b *Batch, record string, fields []string) (err error) {
	if len(fields) < p.needed {
		p.skip(b, record)
		if p.tally.lacking == nil {
			p.tally.lacking = &example{p.line, fmt.Sprint("field ", p.needed), describe(fields)}
		}
		return nil
	}
	if !p.tally.hadFields { // The tallies of two threads may share a cache line.
		p.tally.hadFields = true
	}
	key := record
	if len(p.key) > 0 {
		if isOneField(p.key) {
			key = fields[p.key[0].index]
		} else if key, err = b.join(fields, p.key); err != nil {
			return err
		}
		if len(key) < len(p.key) { // nothing but the NULs between fields
			p.skip(b, record)
			return nil
		}
	}
	if isOneField(p.by) {
		b.Groups = append(b.Groups, fields[p.by[0].index])
	} else if len(p.by) > 0 {
		group, err := b.join(fields, p.by)
		if err != nil {
			return err
		}
		b.Groups = append(b.Groups, group)
	}
	b.Keys, b.Records = append(b.Keys, key), append(b.Records, record)
	return nil
}

func isOneField(columns []column) bool { return len(columns) == 1 && columns[0].calendar == nil }

// skip adds a record without a key.
func (p *picker) skip(b *Batch, record string) {
	b.Keyless = append(b.Keyless, Keyless{At: len(b.Keys), Record: record})
	p.tally.keyless++
}

// lack adds a record that lacks a named field.
func (p *picker) lack(b *Batch, record, name string) error {
	p.skip(b, record)
	if p.tally.lacking == nil {
		p.tally.lacking = &example{p.line, fmt.Sprintf("field %q", name), excerpt(record)}
	}
	return nil
}

// misfit adds a line that does not fit its format.
func (p *picker) misfit(b *Batch, line, format string) error {
	p.skip(b, line)
	if p.tally.misfit == nil {
		p.tally.misfit = &example{p.line, format, excerpt(line)}
	}
	return nil
}

func excerpt(record string) string {
	const longest = 300
	if len(record) > longest {
		return record[:longest] + "..."
	}
	return strings.Clone(record)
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
