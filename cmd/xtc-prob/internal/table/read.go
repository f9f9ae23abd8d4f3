package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"xtcprob/prob"
)

const longestRow = 8 << 20

var (
	errCutShort = errors.New("the table is cut short")
	errShape    = errors.New("a table must be as PostgreSQL's COPY writes it, as text or CSV, with one sketch as " +
		"the last column: export it with COPY (SELECT day, sketch FROM ...) TO STDOUT (HEADER)")
)

// A reader adds the rows of one input to a table.
type reader struct {
	table *Table
	by    Grouping
	isCSV bool
	line  int // of the row at hand
	// wantsOne ends the reading at the first sketch.
	wantsOne bool

	width         int    // the input's number of columns, or 0 before its first row
	sketchName    string // of its last column
	sources       []source
	fields, group [][]byte
	name          []byte
}

// Read reads a whole table. Rows of the same group are merged, and those whose sketch is NULL are
// left out. An error names the line.
func Read(input io.Reader) (*Table, error) {
	t, _, err := Grouping{}.Read(input)
	return t, err
}

// Read is the package's Read, but gives the table the chosen columns. It also reports whether those
// tell less than the input's.
func (g Grouping) Read(input io.Reader) (_ *Table, isCoarser bool, _ error) {
	r := reader{table: New(nil), by: g, line: 1}
	if err := r.read(input); err != nil {
		return nil, false, fmt.Errorf("line %d: %w", r.line, err)
	}
	return r.table, !keepAll(r.sources, r.width-1), nil
}

// Precision is that of a table's first sketch, or 0 if it has none. It reads little further.
func Precision(input io.Reader) (int, error) {
	r := reader{table: New(nil), wantsOne: true}
	err := r.read(input)
	return r.table.options.Precision, err
}

func (r *reader) read(input io.Reader) (err error) {
	var start []byte
	start = startOf(func(size int) []byte {
		if err == nil {
			var more []byte
			more, err = io.ReadAll(io.LimitReader(input, int64(size-len(start))))
			start = append(start, more...)
		}
		return start
	})
	if err != nil {
		r.line += bytes.Count(start, []byte{'\n'})
		return err
	}
	if err := r.learnFormat(start); err != nil {
		return err
	}
	rows := bufio.NewScanner(io.MultiReader(bytes.NewReader(bytes.TrimPrefix(start, []byte(byteOrderMark))), input))
	rows.Buffer(make([]byte, writeSize), longestRow+len("\r\n"))
	rows.Split(r.cutRow)
	for !(r.wantsOne && r.table.options.Precision != 0) && rows.Scan() {
		if err := r.table.spend(len(rows.Bytes())); err != nil {
			return err
		}
		lines := 1 + bytes.Count(rows.Bytes(), []byte{'\n'})
		if err := r.readRow(rows.Bytes()); err != nil {
			return err
		}
		r.line += lines
	}
	switch {
	case rows.Err() == bufio.ErrTooLong:
		return fmt.Errorf("the row is longer than the limit of %d MiB", longestRow>>20)
	case rows.Err() == nil && r.width == 0:
		return errCutShort
	}
	return rows.Err()
}

// learnFormat tells text from CSV by the spelling of the first sketch.
func (r *reader) learnFormat(start []byte) error {
	if isUTF16(start) {
		return errors.New("a table cannot be in UTF-16: convert it with iconv -f UTF-16 -t UTF-8")
	}
	first, found := firstSketch(start)
	if !found || HasOwnHeader(start) {
		return nil
	}
	separator := byte('\t')
	if r.isCSV = !first.isEscaped; r.isCSV {
		separator = ','
	}
	if !first.isLast || first.separator != 0 && first.separator != separator {
		r.line = first.line
		return errShape
	}
	return nil
}

// cutRow differs from bufio.ScanLines in that the last row must have its ending too, and that a row
// of CSV goes on while it is in quotes.
func (r *reader) cutRow(data []byte, atEOF bool) (size int, row []byte, err error) {
	quotes := 0
	for line := range bytes.Lines(data) {
		size += len(line)
		if r.isCSV {
			quotes += bytes.Count(line, []byte{'"'})
		}
		if quotes%2 == 0 && data[size-1] == '\n' {
			return size, withoutEnding(data[:size]), nil
		}
	}
	if atEOF && len(data) > 0 {
		err = errCutShort
	}
	return 0, nil, err
}

func (r *reader) readRow(row []byte) error {
	if len(row) == 0 {
		return nil
	}
	if r.isCSV {
		r.fields = splitCSV(r.fields[:0], row)
	} else {
		r.fields = splitText(r.fields[:0], row)
	}
	group, last := r.fields[:len(r.fields)-1], r.fields[len(r.fields)-1]
	switch {
	case r.width == 0 && isName(last):
		r.sketchName = string(last)
		return r.setColumns(namesOf(group))
	case r.width == 0:
		if err := r.setColumns(numberedNames(len(group))); err != nil {
			return err
		}
	case string(last) == sketchColumn || len(last) > 0 && string(last) == r.sketchName: // tables were joined by cat
		return r.setColumns(namesOf(group))
	case len(r.fields) != r.width:
		return fmt.Errorf("the first row has a width of %d, but this one of %d: %w", r.width, len(r.fields), errShape)
	}
	if last == nil {
		return nil
	}
	return r.addRow(group, last)
}

// isName takes no sketch for a name, even if its first backslash is damaged.
func isName(field []byte) bool {
	return len(field) > 0 && utf8.Valid(field) && bytes.IndexByte(field, '\\') < 0
}

func namesOf(header [][]byte) []string {
	names := make([]string, len(header))
	for i, name := range header {
		names[i] = string(bytes.TrimPrefix(name, []byte(byteOrderMark)))
	}
	return names
}

func numberedNames(columns int) []string {
	names := make([]string, columns)
	for i := range names {
		names[i] = numberedName(i)
	}
	return names
}

func (r *reader) setColumns(columns []string) error {
	sources, names, err := r.by.sources(columns)
	if err != nil {
		return err
	}
	if r.width == 0 {
		r.table.Columns = names
	}
	r.width, r.sources = len(columns)+1, sources
	return r.table.MatchColumns(names)
}

func (r *reader) addRow(group [][]byte, text []byte) (err error) {
	if r.group, err = regroup(r.group[:0], group, r.sources); err != nil {
		return err
	}
	if r.name, err = appendName(r.name[:0], r.group); err != nil {
		return err
	}
	if err := r.addSketch(text); err != nil {
		return fmt.Errorf("the row's sketch: %w", err)
	}
	return nil
}

func (r *reader) addSketch(text []byte) error {
	data, err := parseBytea(text)
	if err != nil {
		return err
	}
	header, err := prob.Peek(data)
	if err == nil && header.IsFilter {
		err = prob.ErrKind
	}
	if err == nil {
		err = r.table.Admit(header.Sketch)
	}
	if err != nil {
		// Only the checksum tells a damaged header from that of another sketch.
		return cmp.Or(new(prob.Sketch).UnmarshalBinary(data), err)
	}
	sketch, err := r.table.find(r.name)
	if err != nil {
		return err
	}
	return sketch.MergeBinary(data)
}
