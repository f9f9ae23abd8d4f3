package records

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	// longestRecord bounds memory: a record of nothing but separators takes over 40 times its size.
	longestRecord = 4 << 20
	// mostTitleLines may stand above a header.
	mostTitleLines = 100
	// usualSeparators are tried in this order.
	usualSeparators = ",;\t"
)

// A csvReader picks fields from the records of one CSV file.
type csvReader struct {
	feed       feed
	picker     *picker
	rows       *csv.Reader
	header     []string // nil until it is read
	headerText string
	width      int   // a record with a value beyond this many fields does not fit the header
	hadGap     bool  // an empty row has followed the header
	err        error // comes after the records that were read before it
}

func newCSVReader(lines *lineReader, picker *picker) *csvReader {
	lines.longest = longestRecord
	return &csvReader{feed: feed{lines: lines, line: 1}, picker: picker}
}

func (c *csvReader) fill(b *Batch) error {
	b.reset()
	b.Keys, b.Records = b.keys, b.lines
	if c.err != nil {
		return c.err
	}
	if c.header == nil {
		c.err = c.readHeader(b)
	} else {
		c.err = c.readRecord(b)
	}
	for c.err == nil && c.feed.hasLine() {
		c.err = c.readRecord(b)
	}
	b.keys, b.lines = b.Keys, b.Records
	b.Bytes, c.feed.bytes = c.feed.bytes, 0
	return nil
}

func (c *csvReader) readRecord(b *Batch) error {
	fields, err := c.parse()
	if err != nil {
		return err
	}
	switch {
	case allBlank(fields):
		c.hadGap = true
	case c.width > 1 && string(c.feed.record()) == c.headerText: // as in files that were joined by cat
	case len(fields) > c.width && !allBlank(fields[c.width:]):
		return c.feed.fault(fmt.Errorf("the record has %d fields, but the header has only %s: "+
			"is a separator not quoted, or is that row a title?", len(fields), describe(c.header[:c.width])))
	case c.looksLikeHeader(fields):
		remedy := "give every column a name"
		if c.picker.parser.hasNames() {
			remedy = "choose the fields by number"
		}
		return c.feed.fault(fmt.Errorf("this row looks like the header, but so does %.200q above it: "+
			"remove that if it is a title, or else %s", c.headerText, remedy))
	default:
		// Without -f, the key is every column, and a short row ends in empty ones.
		for c.picker.parser.key == nil && len(fields) < c.width {
			fields = append(fields, "")
		}
		c.picker.pick(b, b.keep(c.feed.record()), fields)
	}
	c.feed.advance()
	return nil
}

// looksLikeHeader reports whether an early row may be the real header, so that the row which was taken
// for it may be a title. Data can hold a field's name too, but then it mostly fits the header, with
// no gap between them, or has a number or date.
func (c *csvReader) looksLikeHeader(row []string) bool {
	p := c.picker.parser
	if c.feed.line > mostTitleLines+1 {
		return false
	}
	if len(row) == 1 && p.hasNames() && p.options.Separator == "" { // a title does not show the separator
		row = strings.FieldsFunc(row[0], func(r rune) bool { return r != c.rows.Comma && strings.ContainsRune(usualSeparators, r) })
	}
	isWider, hasNumber := filledWidth(row) > filledWidth(c.header), slices.ContainsFunc(row, startsWithDigit)
	switch {
	case !p.hasNames():
		return isWider && !hasNumber
	case c.width == 1 && !isWider && c.picker.tally.hadFields: // a list of words may well hold its own name
		return false
	}
	fits := len(row) == len(c.header) && !c.hadGap
	return p.namesNotIn(row) == nil && (isWider || !fits && !hasNumber)
}

// filledWidth leaves out the blank fields at the end.
func filledWidth(row []string) int {
	for len(row) > 0 && isBlank(row[len(row)-1]) {
		row = row[:len(row)-1]
	}
	return len(row)
}

func startsWithDigit(field string) bool { return strings.IndexFunc(field, unicode.IsDigit) == 0 }

// parse reads the row at the start of the feed. An empty line has no fields.
func (c *csvReader) parse() ([]string, error) {
	// The library would skip an empty line, and wait for another while the batch is held back.
	if empty, err := c.feed.takeEmptyLine(); empty || err != nil {
		return nil, err
	}
	fields, err := c.rows.Read()
	switch {
	case errors.Is(err, csv.ErrBareQuote):
		err = c.feed.fault(errors.New("a quote stands inside a field that is not quoted: is the separator right?"))
	case errors.Is(err, csv.ErrQuote):
		err = c.feed.fault(errors.New("a quoted field is not closed, or has text after its closing quote: is the separator right?"))
	}
	return fields, err
}

// restart parses the same row again, with that separator.
func (c *csvReader) restart(separator rune) {
	c.feed.rewind()
	c.rows = csv.NewReader(&c.feed)
	c.rows.Comma, c.rows.FieldsPerRecord, c.rows.ReuseRecord = separator, -1, true
	c.rows.TrimLeadingSpace = !unicode.IsSpace(separator) // until the header has shown whether spaces are data
}

func (c *csvReader) readHeader(b *Batch) error {
	p := c.picker.parser
	find := c.firstRow
	if p.hasNames() {
		find = c.rowWithNames
	}
	header, err := find()
	if err != nil {
		return err
	}
	c.header, c.width = slices.Clone(header), len(header)
	if allBlank(header[1:]) { // a spreadsheet pads a title with separators, which must not pass for columns
		c.width = 1
	}
	key, keyError := resolve(p.key, header)
	by, byError := resolve(p.by, header)
	if err := cmp.Or(keyError, byError); err != nil {
		return c.feed.fault(err)
	}
	for column := 0; p.key == nil && column < c.width; column++ {
		key = append(key, column)
	}
	c.picker.choose(key, by)
	p.nameGroups(header, by)
	b.Header = b.keep(c.feed.record())
	c.headerText = strings.Clone(b.Header)
	if separator := string(c.rows.Comma); len(header) == 1 || strings.Count(b.Header, separator+" ") < strings.Count(b.Header, separator) {
		c.rows.TrimLeadingSpace = false
	}
	c.feed.advance()
	return nil
}

// firstRow finds the first row that is not empty.
func (c *csvReader) firstRow() ([]string, error) {
	given := c.picker.parser.options.Separator
	for c.restart([]rune(given + usualSeparators)[0]); ; c.feed.advance() {
		row, err := c.parse()
		if given == "" && len(row) <= 1 && c.feed.err == nil {
			if at := bytes.IndexAny(c.feed.record(), usualSeparators[1:]); at >= 0 {
				return nil, c.feed.fault(fmt.Errorf("the header is not separated by commas: give its separator, as in -d %q, or name a field",
					rune(c.feed.record()[at])))
			}
		}
		if err != nil || !allBlank(row) {
			return row, err
		}
	}
}

// rowWithNames finds the first row that has all the named fields, under any separator.
func (c *csvReader) rowWithNames() ([]string, error) {
	p := c.picker.parser
	var closest []string // the row that has the most of the names, or else the most fields
	var lacked []string
	var firstFault error
	for ; c.feed.line <= mostTitleLines+1; c.feed.skipLine() {
		for _, separator := range cmp.Or(p.options.Separator, usualSeparators) {
			c.restart(separator)
			row, err := c.parse()
			if firstFault = cmp.Or(firstFault, err); err != nil || allBlank(row) { // a title need not be valid CSV
				continue
			}
			lacks := p.namesNotIn(row)
			if lacks == nil {
				return row, nil
			}
			if closest == nil || cmp.Or(len(lacked)-len(lacks), len(row)-len(closest)) > 0 {
				closest, lacked = row, lacks
			}
		}
		if c.feed.isDrained() || c.feed.hasFailed() {
			break
		}
	}
	switch {
	case c.feed.hasFailed():
		return nil, c.feed.err
	case closest != nil:
		return nil, fmt.Errorf("no header row has a field named %q: the closest has %s", lacked[0], describe(closest))
	}
	return nil, cmp.Or(firstFault, errors.New("no header row stands among the first lines"))
}

func isNamed(name string) func(string) bool {
	return func(cell string) bool { return strings.EqualFold(strings.TrimSpace(cell), name) }
}

func (p *Parser) namesNotIn(row []string) (names []string) {
	for _, f := range slices.Concat(p.key, p.by) {
		if f.name != "" && !slices.ContainsFunc(row, isNamed(f.name)) {
			names = append(names, f.name)
		}
	}
	return names
}

// resolve finds the columns of fields in a header that has all their names.
func resolve(fields []field, header []string) ([]int, error) {
	columns := columnsOf(fields)
	for i, f := range fields {
		if f.name == "" {
			continue
		}
		columns[i] = slices.IndexFunc(header, isNamed(f.name))
		if slices.ContainsFunc(header[columns[i]+1:], isNamed(f.name)) {
			return nil, fmt.Errorf("the header has two fields named %q: choose one by its number", f.name)
		}
	}
	return columns, nil
}

func (p *Parser) nameGroups(header []string, columns []int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.groupNames != nil {
		return
	}
	p.groupNames = make([]string, len(columns))
	for i, column := range columns {
		if column < len(header) {
			p.groupNames[i] = strings.TrimSpace(header[column])
		}
	}
}
