package table

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"
)

// A row is a group in the order of output.
type row struct {
	count uint64 // 0 in the order of names
	*group
}

// inOrder puts the largest count first, and equal ones in the order of their names.
func inOrder(a, b row) int {
	if a.count != b.count {
		return cmp.Compare(b.count, a.count)
	}
	return strings.Compare(a.name, b.name)
}

// rows sorts each shard alone, where its names stay in the cache, and then merges the shards.
func (t *Table) rows(byCount bool) iter.Seq[row] {
	runs := make([][]row, shardCount)
	var sorting sync.WaitGroup
	for i := range runs {
		sorting.Add(1)
		go func() {
			defer sorting.Done()
			runs[i] = t.shards[i].sortedRows(byCount)
		}()
	}
	sorting.Wait()
	return merged(slices.DeleteFunc(runs, func(run []row) bool { return len(run) == 0 }))
}

func (s *shard) sortedRows(byCount bool) []row {
	rows := make([]row, s.size)
	for i := range rows {
		rows[i].group = s.group(uint32(i + 1))
		if byCount {
			rows[i].count = rows[i].sketch.Count()
		}
	}
	slices.SortFunc(rows, inOrder)
	return rows
}

// merged keeps the runs in the order of their first rows.
func merged(runs [][]row) iter.Seq[row] {
	byFirst := func(a, b []row) int { return inOrder(a[0], b[0]) }
	return func(yield func(row) bool) {
		slices.SortFunc(runs, byFirst)
		for len(runs) > 0 && yield(runs[0][0]) {
			rest := runs[0][1:]
			if len(rest) == 0 {
				runs = runs[1:]
				continue
			}
			at, _ := slices.BinarySearchFunc(runs[1:], rest, byFirst)
			copy(runs, runs[1:at+1])
			runs[at] = rest
		}
	}
}
