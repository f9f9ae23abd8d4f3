package table

import (
	"encoding/hex"
	"fmt"
	"io"
	"iter"
	"strconv"
)

const writeSize = 64 << 10

// WriteTo stores the table, with its rows in the order of their groups.
func (t *Table) WriteTo(w io.Writer) (int64, error) {
	var header, packed []byte
	for _, name := range t.Columns {
		header = append(appendEscaped(header, []byte(name)), '\t')
	}
	return writeLines(w, append(header, sketchColumn+"\n"...), t.rows(false), func(out []byte, row *row) (_ []byte, err error) {
		start := len(out)
		if len(t.Columns) > 0 {
			out = append(t.appendGroup(out, row.name), '\t')
		}
		packed, err = row.sketch.AppendPacked(packed[:0])
		out = hex.AppendEncode(append(out, `\\x`...), packed)
		if len(out)-start > longestRow {
			err = fmt.Errorf("the row of the group %.40q... is longer than the limit of %d MiB", row.name, longestRow>>20)
		}
		return out, err
	})
}

// WriteCounts writes a line for each group with its count and its fields, the largest count first.
func (t *Table) WriteCounts(w io.Writer) error {
	_, err := writeLines(w, nil, t.rows(true), func(out []byte, row *row) ([]byte, error) {
		out = strconv.AppendUint(out, row.count, 10)
		if len(t.Columns) > 0 {
			out = t.appendGroup(append(out, '\t'), row.name)
		}
		return out, nil
	})
	return err
}

// writeLines writes what out holds, and then a line for each row.
func writeLines(w io.Writer, out []byte, rows iter.Seq[*row], appendRow func([]byte, *row) ([]byte, error)) (written int64, err error) {
	flush := func() error {
		n, err := w.Write(out)
		written, out = written+int64(n), out[:0]
		return err
	}
	for row := range rows {
		out, err = appendRow(out, row)
		out = append(out, '\n')
		if err == nil && len(out) >= writeSize {
			err = flush()
		}
		if err != nil {
			return written, err
		}
	}
	err = flush()
	return written, err
}
