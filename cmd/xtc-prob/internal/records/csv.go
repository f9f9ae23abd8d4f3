package records

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// errOpen is for a text that ends inside a quoted field, so that its record may go on.
var errOpen = errors.New("a quoted field is not closed")

// A csvParser gives encoding/csv one record at a time, so that it never waits for more.
type csvParser struct {
	*csv.Reader
	text   csvText
	buffer bufio.Reader
}

// A csvText ends in LF and then errOpen, which the library meets only if it wants another line.
type csvText struct {
	rest    string
	isEnded bool
}

func (t *csvText) Read(p []byte) (int, error) {
	if t.isEnded {
		return 0, errOpen
	}
	n := copy(p, t.rest)
	t.rest = t.rest[n:]
	if n < len(p) {
		p[n], t.isEnded = '\n', true
		n++
	}
	return n, nil
}

func newCSVParser(separator string, trimsSpaces bool) *csvParser {
	c := new(csvParser)
	c.buffer.Reset(&c.text)
	c.Reader = csv.NewReader(&c.buffer)
	c.Comma, c.TrimLeadingSpace, c.FieldsPerRecord, c.ReuseRecord = []rune(separator)[0], trimsSpaces, -1, true
	return c
}

func (c *csvParser) parse(text string, lazyQuotes bool) ([]string, error) {
	c.buffer.Discard(c.buffer.Buffered()) // what an error has left
	c.text, c.LazyQuotes = csvText{rest: text}, lazyQuotes
	return c.Read()
}

// split takes a text that is not empty. Its result lasts until the next call.
func (c *csvParser) split(text string) ([]string, error) {
	fields, err := c.parse(text, false)
	// A quote in an unquoted field is data, but the library's option for that also forgives broken quoting.
	if err != nil && errors.Is(err, csv.ErrBareQuote) {
		if fields, err = c.parse(text, true); err == nil && !c.isWellQuoted(text, fields) {
			err = csv.ErrQuote
		}
	}
	holdsRows := func(field string) bool { return strings.Contains(field, "\n") && strings.Contains(field, "\t") }
	if err != nil && err != errOpen {
		err = c.explain("a quoted field is not closed, or has text after its closing quote", text)
	} else if err == nil && c.Comma == '\t' && strings.Contains(text, "\n") && slices.ContainsFunc(fields, holdsRows) {
		err = c.explain("a quoted field holds both a newline and a tab, so it may be several rows", text)
	}
	return fields, err
}

// isWellQuoted reports whether each field that starts with a quote is written as RFC 4180 says.
func (c *csvParser) isWellQuoted(text string, fields []string) bool {
	for _, field := range fields {
		if c.TrimLeadingSpace {
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
		}
		if strings.HasPrefix(text, `"`) {
			field = `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
		}
		if !strings.HasPrefix(text, field) {
			return false
		}
		text = strings.TrimPrefix(text[len(field):], string(c.Comma))
	}
	return true
}

// explain adds what the quotes in a record may have to do with its fault.
func (c *csvParser) explain(fault, text string) error {
	if strings.Contains(text, `\"`) {
		fault += `; a backslash does not escape a quote in CSV, so write "" for \"`
	} else if strings.Contains(text, `"`) {
		fault += fmt.Sprintf("; if quotes are data in this file, give --header -d %q without --csv", c.Comma)
	}
	return errors.New(fault)
}
