package table

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"xtcprob/cmd/xtc-prob/internal/core"
)

const (
	// signature is the name of the last column.
	signature  = "xtc_hll"
	longestRow = 8 << 20
)

var errCutShort = errors.New("the table is cut short")

// headerOf has the names of all columns. An editor may have added a byte-order mark, or CRs.
func headerOf(start []byte) [][]byte {
	line, _, _ := bytes.Cut(bytes.TrimPrefix(start, []byte("\ufeff")), []byte{'\n'})
	return bytes.Split(bytes.TrimRight(line, "\r"), []byte{'\t'})
}

// Is reports whether a file that starts with these bytes is a table. They must hold its first line.
func Is(start []byte) bool {
	header := headerOf(start)
	return string(header[len(header)-1]) == signature
}

// Read reads a whole table. Rows of the same group are merged, and those whose sketch is NULL are
// left out. An error names the line.
func Read(r io.Reader) (*Table, error) {
	rows := bufio.NewScanner(r)
	rows.Buffer(make([]byte, writeSize), longestRow+len("\r\n"))
	rows.Split(splitRows)
	t, line := New(nil), 1
	var err error
	for ; rows.Scan(); line++ {
		if line == 1 {
			t.Columns, err = readHeader(rows.Bytes())
		} else if bytes.HasSuffix(rows.Bytes(), []byte("\t"+signature)) { // as in tables that were joined by cat
			columns, _ := readHeader(rows.Bytes())
			err = t.MatchColumns(columns)
		} else if len(rows.Bytes()) > 0 {
			err = t.readRow(rows.Bytes())
		}
		if err == nil && line%stride == 0 {
			err = core.CheckRoom(stride * groupSize)
		}
		if err != nil {
			break
		}
	}
	switch {
	case err != nil:
	case rows.Err() == bufio.ErrTooLong:
		err = fmt.Errorf("the row is longer than the limit of %d MiB", longestRow>>20)
	case rows.Err() != nil:
		err = rows.Err()
	case line == 1:
		err = errCutShort
	default:
		return t, nil
	}
	t.Free()
	return nil, fmt.Errorf("line %d: %w", line, err)
}

// splitRows differs from bufio.ScanLines in that the last row must have its ending too.
func splitRows(data []byte, atEOF bool) (advance int, row []byte, err error) {
	if atEOF && len(data) > 0 && bytes.IndexByte(data, '\n') < 0 {
		return 0, nil, errCutShort
	}
	return bufio.ScanLines(data, false)
}

func readHeader(line []byte) (columns []string, err error) {
	if !Is(line) {
		return nil, errors.New("the last column of a table must be named " + signature)
	}
	header := headerOf(line)
	for _, name := range header[:len(header)-1] {
		columns = append(columns, string(unescape(name)))
	}
	return columns, nil
}

func (t *Table) readRow(line []byte) error {
	if columns := bytes.Count(line, []byte{'\t'}) + 1; columns != len(t.Columns)+1 {
		return fmt.Errorf("the table is damaged: the row has %d columns, but the header has %d", columns, len(t.Columns)+1)
	}
	fields := bytes.Split(line, []byte{'\t'})
	group, err := parseGroup(fields[:len(t.Columns)])
	stored := fields[len(t.Columns)]
	if err != nil || string(stored) == null {
		return err
	}
	sketch, err := parseSketch(unescape(stored))
	if err != nil {
		return fmt.Errorf("the row's sketch: %w", err)
	}
	if err := t.admit(sketch); err != nil {
		sketch.Free()
		return err
	}
	return t.find(group).absorb(sketch)
}

// parseSketch reads both of the forms that bytea_output can choose.
func parseSketch(text []byte) (*core.Sketch, error) {
	digits, isHex := bytes.CutPrefix(text, []byte(`\x`))
	if !isHex {
		return core.ImportSparse(unescape(text))
	}
	size, err := hex.Decode(digits, digits)
	if err != nil {
		return nil, errors.New("the data is damaged")
	}
	return core.ImportSparse(digits[:size])
}
