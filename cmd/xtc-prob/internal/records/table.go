package records

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

const (
	// longestRow bounds memory: a row of nothing but separators takes over 40 times its size.
	longestRow      = 4 << 20
	mostTitleLines  = 100
	usualSeparators = ",;\t|"
	anySeparator    = "\n"
)

var (
	separatorLine = lazyPattern(`(?i)^"?sep=([^"\x00\x{fffd}\r])"?$`)
	quotedField   = lazyPattern(`(^|[` + usualSeparators + `]) *"(?:[^"]|"")*("|$)`)
	// number also matches an amount, a date, a time and an IPv4 address.
	number = lazyPattern(`^\PL*\d([eET]?\PL)*Z?$`)
)

// tableFormat is CSV, or plain fields with --header. The manual has the rule for its shape, under "Headers".
type tableFormat struct {
	*picker
	separator, separatorLine string
	csv                      *csvParser // nil if quotes are data
	header, row              []string
	width                    int    // in columns, and 0 until the header is found
	open                     []byte // the lines of a row that is still inside quotes
	openLine                 int64

	afterGap bool           // the next row is the first, or follows an empty row or a comment
	widest   map[string]int // of the rows so far, under each separator and under anySeparator
	// These are about the widest row that lacked a name, and the first that had all but was no header.
	notFound, unfit error
}

func (t *tableFormat) take(b *Batch, text string) (err error) {
	if len(t.open) > 0 {
		isLate := t.line > mostTitleLines
		t.line, t.open = t.openLine, append(append(t.open, '\n'), text...)
		if len(t.open) > longestRow {
			return fmt.Errorf("the record is longer than the limit of %s: is a quote not closed?", sizeName(longestRow))
		} else if t.width > 0 || isLate { // Parsing the whole record again at each line would take too long.
			if _, err := t.csv.split(`"` + text); err == errOpen {
				return nil
			}
		}
		text, t.open = b.keep(view(t.open)), t.open[:0]
	}
	if text == "" || text == t.separatorLine {
		t.afterGap = true
	} else if t.width == 0 {
		err = t.takeTop(b, text)
	} else {
		err = t.takeRow(b, text)
	}
	if err == errOpen {
		t.open, t.openLine, err = append(t.open, text...), t.line, nil
	}
	return err
}

// end returns io.EOF if the input may end here.
func (t *tableFormat) end() error {
	if len(t.open) == 0 {
		return cmp.Or(both(t.notFound, t.unfit), io.EOF)
	}
	return both(t.notFound, atLine(t.openLine, t.csv.explain(errOpen.Error(), string(t.open))))
}

func (t *tableFormat) split(text, separator string) ([]string, error) {
	if !t.parser.options.CSV {
		t.row = splitPlain(t.row[:0], text, separator, math.MaxInt)
		return t.row, nil
	} else if t.width == 0 {
		t.csv = newCSVParser(separator, strings.TrimSpace(separator) != "")
	}
	return t.csv.split(text)
}

// takeTop takes the rows up to the header.
func (t *tableFormat) takeTop(b *Batch, text string) error {
	p, separators := t.parser, []string{t.separator}
	if match := separatorLine().FindStringSubmatch(strings.Clone(text)); match != nil && p.options.CSV {
		t.separatorLine, t.separator = match[0], cmp.Or(t.separator, match[1])
		return nil
	} else if p.options.CSV && t.separator == "" {
		separators = separatorsIn(text)
	}
	var fitting []string
	widths := map[string]int{}
	for _, separator := range separators {
		row, err := t.split(text, separator)
		if err != nil && (err == errOpen || len(separators) == 1 && strings.Contains(text, "\n")) {
			return err
		} else if err != nil { // A title need not be valid CSV.
			row = strings.Split(text, separator)
		} else if allBlank(row) {
			t.afterGap = true
			return nil
		}
		width := filledWidth(row)
		widths[separator] = width
		isWidest := width > max(t.widest[anySeparator], widths[anySeparator])
		widths[anySeparator] = max(widths[anySeparator], width)
		mayBeHeader := t.afterGap || width > t.widest[anySeparator] || len(separators) == 1 && width > max(1, t.widest[separator])
		if err = cmp.Or(err, p.lackedName(row)); err == nil && mayBeHeader {
			fitting = append(fitting, separator)
		} else if err == nil {
			t.unfit = cmp.Or(t.unfit, fmt.Errorf("line %d has the names, but is no wider than the rows above, and follows no empty row", t.line))
		} else if isWidest {
			t.notFound = atLine(t.line, err)
		}
	}
	switch {
	case len(fitting) > 1 || len(separators) > 1 && !p.hasNames():
		return fmt.Errorf("the separator could be any of %q: give it with -d", separators)
	case len(fitting) == 1:
		return t.takeHeader(b, text, fitting[0])
	case t.line > mostTitleLines || !p.hasNames():
		return both(t.notFound, t.unfit)
	}
	for separator, width := range widths {
		t.passRow(text, separator, width)
	}
	return nil
}

// separatorsIn lists the usual separators that a row has outside quotes, or else the comma.
func separatorsIn(text string) []string {
	text = quotedField().ReplaceAllString(text, "$1")
	if !strings.ContainsAny(text, usualSeparators) {
		return []string{","}
	}
	return slices.DeleteFunc(strings.Split(usualSeparators, ""), func(s string) bool { return !strings.Contains(text, s) })
}

func (t *tableFormat) passRow(text, separator string, width int) {
	t.afterGap, t.widest[separator] = strings.HasPrefix(text, "#"), max(t.widest[separator], width)
}

func (t *tableFormat) takeHeader(b *Batch, text, separator string) error {
	p, o := t.parser, t.parser.options
	row, _ := t.split(text, separator)
	t.separator, t.width, t.notFound, t.unfit = separator, len(row), nil, nil
	if o.CSV && (len(row) == 1 || strings.Count(text, separator+" ") < strings.Count(text, separator)) {
		t.csv.TrimLeadingSpace = false
	}
	if o.NoHeader {
		return t.takeRow(b, text)
	}
	for _, name := range row {
		t.header = append(t.header, strings.Clone(strings.TrimSpace(name)))
	}
	columns, err := p.columnsIn(t.header)
	if at := slices.IndexFunc(t.header, number().MatchString); t.isInDoubt() && at >= 0 {
		return both(err, fmt.Errorf("the first row holds the number %.60q: give --header if it is a header, or else --no-header", row[at]))
	} else if t.isInDoubt() && allBlank(row[1:]) { // A spreadsheet pads a title with separators, which must not pass for columns.
		t.width = 1
	}
	if err = cmp.Or(err, p.agreeOn(t.header)); err == nil {
		t.choose(columns)
		t.passRow(text, separator, filledWidth(row))
		b.Header = text
	}
	return err
}

// isInDoubt reports whether nothing but its place shows that a row is the header.
func (t *tableFormat) isInDoubt() bool {
	return t.header != nil && !t.parser.options.Header && !t.parser.hasNames()
}

// headerMayBeTitle is for a header that starts with # or precedes an empty row, and the width of the
// next row. "#" and "#id" are common names for a column, and exports have stray empty rows.
func (t *tableFormat) headerMayBeTitle(width int) bool {
	return strings.HasPrefix(t.header[0], "# ") || width != filledWidth(t.header)
}

func (t *tableFormat) takeRow(b *Batch, text string) error {
	row, err := t.split(text, t.separator)
	width := filledWidth(row)
	if err != nil || width == 0 {
		t.afterGap = t.afterGap || err == nil
		return err
	}
	first := strings.TrimSpace(row[0])
	isFirstCell := func(name string) bool { return len(name) == len(first) && strings.EqualFold(name, first) }
	switch {
	case t.width > 1 && slices.ContainsFunc(t.header, isFirstCell) && sameNames(row, t.header, true):
		if sameNames(row, t.header, false) { // as in files that were joined by cat
			return nil
		}
		return errors.New("the header's names come again in another order: give each file separately, and name the fields with -f")
	case t.afterGap && !t.tally.hadFields && t.isInDoubt() && t.headerMayBeTitle(width):
		return errors.New("this row could be the header: name the fields with -f if a title stands above it, or else give --header")
	case t.line <= mostTitleLines && t.rivalsHeader(row, text):
		return errors.New("this row could be the header, and so could one above: remove that if it is a title, or else number the fields and give --header")
	case t.csv != nil && width > t.width && (t.header != nil || t.parser.key == nil):
		return t.tooWide(row, text)
	}
	if t.csv != nil && t.parser.key == nil { // The key is every column, and a short row ends in empty ones.
		for len(row) < t.width {
			row = append(row, "")
		}
		for len(t.key) < t.width {
			t.key = append(t.key, column{index: len(t.key)})
		}
	}
	return t.pick(b, text, row)
}

func (t *tableFormat) tooWide(row []string, text string) error {
	fault := fmt.Sprintf("the record has %d fields, but the first row has only %d", len(row), t.width)
	if t.header == nil {
		return errors.New(fault + ": choose the fields with -f")
	} else if len(row) <= len(t.header) {
		return errors.New(fault + ": name the fields with -f if that is a title, or else give --header")
	}
	return t.csv.explain(fault+", "+describe(t.header)+": quote each field that holds a separator, or name the fields below a title with -f", text)
}

// rivalsHeader reports whether the rule also fits this row. A value that equals its field's name is
// no rival if it stands in that field's column, in a row that looks like a record.
func (t *tableFormat) rivalsHeader(row []string, text string) bool {
	isOddFirstRow := !t.tally.hadFields && (len(row) == 1 || len(row) != len(t.header))
	if len(row) == 1 && t.parser.options.Separator == "" && separatorsIn(text)[0] != t.separator { // A title does not show the separator.
		row = strings.Split(text, separatorsIn(text)[0])
	}
	isWider := filledWidth(row) > t.widest[t.separator]
	fits := isWider || t.afterGap && !slices.ContainsFunc(row, number().MatchString)
	t.passRow(text, t.separator, filledWidth(row))
	ours, _ := t.parser.columnsIn(t.header)
	theirs, err := t.parser.columnsIn(row)
	return fits && err == nil && t.parser.hasNames() && (isWider || isOddFirstRow || !slices.Equal(ours, theirs))
}

// agreeOn fails if the fields could mean something else under this header than under the first.
func (p *Parser) agreeOn(header []string) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.header == nil {
		p.header = header
	}
	if sameNames(header, p.header, false) || p.key != nil && !slices.ContainsFunc(p.fields, Field.isNumbered) {
		return nil
	}
	return fmt.Errorf("the header has %s, but an earlier one has %s: name all the fields, with -f", describe(header), describe(p.header))
}

// sameNames ignores case, spaces, and columns at the end that have no name.
func sameNames(a, b []string, inAnyOrder bool) bool {
	names := func(row []string) (names []string) {
		for _, cell := range row[:filledWidth(row)] {
			names = append(names, strings.ToLower(strings.TrimSpace(cell)))
		}
		if inAnyOrder {
			slices.Sort(names)
		}
		return names
	}
	return slices.Equal(names(a), names(b))
}
