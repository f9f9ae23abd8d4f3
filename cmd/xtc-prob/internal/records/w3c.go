package records

import (
	"errors"
	"net/url"
	"slices"
	"strings"
)

const fieldsDirective = "#Fields:"

// w3cNames gives the fields of other logs the names that they may have in a W3C log.
var w3cNames = map[string][]string{
	"ip": {"c-ip"}, "user": {"cs-username"}, "method": {"cs-method"}, "path": {"cs-uri-stem", "cs-uri"},
	"query": {"cs-uri-query", "cs-uri"}, "status": {"sc-status"}, "bytes": {"sc-bytes"},
	"referer": {"cs(Referer)", "cs(Referrer)"}, "agent": {"cs(User-Agent)"},
}

// w3cFormat is the lines below one #Fields directive, as IIS and CloudFront write them.
type w3cFormat struct {
	*picker
	names       []string
	chosen      []string // the names of the chosen fields, in lower case
	columns     []int    // of those, or -1
	date        int
	quoted      *csvParser
	row, values []string
}

func startW3C(p *picker, b *Batch, directive string) (*w3cFormat, error) {
	if p.tally.isPart {
		return nil, errors.New("the log changes to the W3C format: read it through a pipe, or give its parts separately")
	}
	f := &w3cFormat{picker: p, names: strings.Fields(strings.Clone(directive[len(fieldsDirective):])),
		quoted: newCSVParser(" ", false), values: make([]string, len(p.parser.fields))}
	f.date = f.find("date")
	for _, field := range p.parser.fields {
		name := strings.ToLower(field.Name)
		f.chosen, f.columns = append(f.chosen, name), append(f.columns, f.find(append([]string{name}, w3cNames[name]...)...))
	}
	b.Keyless = append(b.Keyless, Keyless{At: len(b.Keys), Record: directive, IsDirective: true})
	return f, nil
}

// find returns the column of the first of these names that the log has, or -1.
func (f *w3cFormat) find(names ...string) int {
	for _, name := range names {
		if column := slices.IndexFunc(f.names, hasName(name)); column >= 0 {
			return column
		}
	}
	return -1
}

func (f *w3cFormat) take(b *Batch, line string) error {
	hasTabs := strings.Contains(line, "\t")
	row := f.split(line, hasTabs)
	if len(row) != len(f.names) {
		return f.misfit(b, line, "the log's #Fields")
	}
	for i, column := range f.columns {
		if column < 0 {
			return f.lack(b, line, f.chosen[i])
		}
		value := row[column]
		switch name := f.chosen[i]; {
		case name == "time" && f.date >= 0:
			value = b.keep(row[f.date], " ", value)
		case name == "path":
			value, _, _ = strings.Cut(value, "?")
		case name == "query" && strings.EqualFold(f.names[column], "cs-uri"):
			_, value, _ = strings.Cut(value, "?")
		case name == "query" && value == "-":
			value = ""
		case name == "agent":
			value = decodeAgent(value, hasTabs)
		}
		f.values[i] = value
	}
	return f.pick(b, line, f.values)
}

func (f *w3cFormat) split(line string, hasTabs bool) []string {
	separator := ""
	if hasTabs {
		separator = "\t"
	}
	// Some servers quote a field that holds spaces. IIS does not, and takes a quote as data.
	if strings.Contains(line, `"`) {
		f.quoted.Comma = []rune(separator + " ")[0]
		if row, err := f.quoted.split(line); err == nil && len(row) == len(f.names) {
			return row
		}
	}
	f.row = splitPlain(f.row[:0], line, separator, len(f.names)+1)
	return f.row
}

// decodeAgent restores the spaces, which CloudFront writes as %20 and IIS as +.
func decodeAgent(agent string, hasTabs bool) string {
	if strings.Contains(agent, " ") {
		return agent
	} else if !hasTabs {
		return strings.ReplaceAll(agent, "+", " ")
	}
	if decoded, err := url.PathUnescape(agent); err == nil && !strings.Contains(decoded, "\x00") {
		return decoded
	}
	return agent
}
