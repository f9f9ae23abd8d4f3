package table

import (
	"bufio"
	"cmp"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

const writeSize = 64 << 10

// Write stores the table, with its rows in the order of their groups.
func (t *Table) Write(w io.Writer) (err error) {
	rows := t.rows()
	slices.SortFunc(rows, func(a, b row) int { return strings.Compare(a.group, b.group) })
	out := bufio.NewWriterSize(w, writeSize)
	var line, packed []byte
	for _, name := range t.Columns {
		line = append(appendEscaped(line, name), '\t')
	}
	out.Write(append(line, signature+"\n"...)) // A bufio.Writer keeps its error for Flush.
	for _, row := range rows {
		if packed, err = row.sketch.AppendPacked(packed[:0]); err != nil {
			return err
		}
		line = line[:0]
		if len(t.Columns) > 0 {
			line = append(t.appendGroup(line, row.group), '\t')
		}
		if line = hex.AppendEncode(append(line, `\\x`...), packed); len(line) > longestRow {
			return fmt.Errorf("the row of the group %.40q... is longer than the limit of %d MiB", row.group, longestRow>>20)
		}
		out.Write(append(line, '\n'))
	}
	return out.Flush()
}

// WriteCounts writes a line for each group with its count and its fields, the largest count first.
func (t *Table) WriteCounts(w io.Writer) error {
	rows := t.rows()
	for i := range rows {
		// Unlike Count, this reports a sketch that could not grow.
		if _, err := rows[i].sketch.Estimate(); err != nil {
			return err
		}
		rows[i].count = rows[i].sketch.Count()
	}
	slices.SortFunc(rows, func(a, b row) int {
		if a.count != b.count {
			return cmp.Compare(b.count, a.count)
		}
		return strings.Compare(a.group, b.group)
	})
	out := bufio.NewWriterSize(w, writeSize)
	var line []byte
	for _, row := range rows {
		line = strconv.AppendUint(line[:0], row.count, 10)
		if len(t.Columns) > 0 {
			line = t.appendGroup(append(line, '\t'), row.group)
		}
		line = append(line, '\n')
		out.Write(line)
	}
	return out.Flush()
}
