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

	"xtcprob/cmd/xtc-prob/internal/core"
	"xtcprob/internal/mem"
)

const writeSize = 64 << 10

type row struct {
	count uint64
	name  string
	group *group
}

// inOrder puts the largest count first, and equal ones in the order of their names.
func inOrder(a, b row) int {
	if a.count != b.count {
		return cmp.Compare(b.count, a.count)
	}
	return strings.Compare(a.name, b.name)
}

// rows are in no order, and not yet counted.
func (t *Table) rows() ([]row, error) {
	if err := core.CheckRoom(t.Len() * mem.SizeOf[row]()); err != nil {
		return nil, err
	}
	rows := make([]row, 0, t.Len())
	for g := range t.groups() {
		rows = append(rows, row{name: g.name, group: g})
	}
	return rows, nil
}

// Write stores the table, with its rows in the order of their groups.
func (t *Table) Write(w io.Writer) error {
	rows, err := t.rows()
	if err != nil {
		return err
	}
	slices.SortFunc(rows, inOrder)
	out := bufio.NewWriterSize(w, writeSize)
	var line, packed []byte
	for _, name := range t.Columns {
		line = append(appendEscaped(line, name), '\t')
	}
	out.Write(append(line, sketchColumn+"\n"...)) // A bufio.Writer keeps its error for Flush.
	for _, row := range rows {
		err := row.group.withSketch(t.Model, func(sketch *core.Sketch) (err error) {
			packed, err = sketch.AppendPacked(packed[:0])
			return err
		})
		if err != nil {
			return err
		}
		line = line[:0]
		if len(t.Columns) > 0 {
			line = append(t.appendGroup(line, row.name), '\t')
		}
		if line = hex.AppendEncode(append(line, `\\x`...), packed); len(line) > longestRow {
			return fmt.Errorf("the row of the group %.40q... is longer than the limit of %d MiB", row.name, longestRow>>20)
		}
		out.Write(append(line, '\n'))
	}
	return out.Flush()
}

// WriteCounts writes a line for each group with its count and its fields, the largest count first.
func (t *Table) WriteCounts(w io.Writer) error {
	rows, err := t.rows()
	if err != nil {
		return err
	}
	for i := range rows {
		err := rows[i].group.withSketch(t.Model, func(sketch *core.Sketch) error {
			rows[i].count = sketch.Count()
			return nil
		})
		if err != nil {
			return err
		}
	}
	slices.SortFunc(rows, inOrder)
	out := bufio.NewWriterSize(w, writeSize)
	var line []byte
	for _, row := range rows {
		line = strconv.AppendUint(line[:0], row.count, 10)
		if len(t.Columns) > 0 {
			line = t.appendGroup(append(line, '\t'), row.name)
		}
		line = append(line, '\n')
		out.Write(line)
	}
	return out.Flush()
}
