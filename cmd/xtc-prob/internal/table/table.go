// Package table keeps a sketch for each group of records, and stores them as PostgreSQL's COPY text.
package table

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
	"sync"

	"xtcprob/cmd/xtc-prob/internal/core"
)

const (
	// shardCount lets the readers of a file share one table, so that memory does not grow with the CPUs.
	shardCount = 32
	// stride is how many rows are sorted into shards at a time.
	stride = 512
)

var shardSeed = maphash.MakeSeed()

func shardOf(group string) uint64 { return maphash.String(shardSeed, group) % shardCount }

// A Table maps groups to sketches, which all hash alike. A group is its fields joined by NUL.
type Table struct {
	Columns []string // the names of the fields
	// Model is an empty sketch that new groups copy. It has the lowest precision in the table, and
	// is nil if that was read with no rows.
	Model  *core.Sketch
	shards [shardCount]shard
}

type shard struct {
	sync.Mutex
	sketches map[string]*core.Sketch
	_        [48]byte // fills a cache line
}

// New makes a table with no groups, and no Model.
func New(columns []string) *Table {
	t := &Table{Columns: columns}
	for i := range t.shards {
		t.shards[i].sketches = map[string]*core.Sketch{}
	}
	return t
}

// Free releases the table, which must not be used again.
func (t *Table) Free() {
	for i := range t.shards {
		for _, sketch := range t.shards[i].sketches {
			sketch.Free()
		}
		t.shards[i].sketches = nil
	}
	if t.Model != nil {
		t.Model.Free()
	}
}

// Add adds each key to its group, in a table that has a Model. Several goroutines may add at once.
func (t *Table) Add(groups, keys []string) (err error) {
	for len(groups) > 0 && err == nil {
		n := min(len(groups), stride)
		err = t.addStride(groups[:n], keys[:n])
		groups, keys = groups[n:], keys[n:]
	}
	return err
}

// addStride takes each shard's lock once, for all the rows of that shard.
func (t *Table) addStride(groups, keys []string) (err error) {
	var rows [shardCount][stride]uint16
	var counts [shardCount]int
	for row, group := range groups {
		i := shardOf(group)
		rows[i][counts[i]] = uint16(row)
		counts[i]++
	}
	// A busy shard is left for a second round, so that goroutines pass each other and seldom wait.
	for _, waits := range []bool{false, true} {
		for i, n := range counts {
			s := &t.shards[i]
			if n == 0 || !waits && !s.TryLock() {
				continue
			} else if waits {
				s.Lock()
			}
			err = cmp.Or(err, s.add(t.Model, rows[i][:n], groups, keys))
			s.Unlock()
			counts[i] = 0
		}
	}
	return err
}

func (s *shard) add(model *core.Sketch, rows []uint16, groups, keys []string) (err error) {
	for _, row := range rows {
		sketch := s.sketches[groups[row]]
		if sketch == nil {
			if sketch, err = model.NewAlike(); err != nil {
				return err
			}
			s.sketches[strings.Clone(groups[row])] = sketch
		}
		sketch.AddOne(keys[row])
	}
	return nil
}

// take adds the keys of a sketch to a group. The caller must not use the sketch again.
func (t *Table) take(group string, sketch *core.Sketch) (err error) {
	if t.Model == nil {
		if t.Model, err = sketch.NewAlike(); err != nil {
			return err
		}
	}
	ours, theirs := t.Model.Info(), sketch.Info()
	if ours.Hashing != theirs.Hashing {
		return fmt.Errorf("the sketches differ in their hash or seed: %s with seed %d, and %s with seed %d",
			ours.Function, ours.Seed, theirs.Function, theirs.Seed)
	}
	if err := t.Model.Fold(theirs.Precision); err != nil {
		return err
	}
	sketches := t.shards[shardOf(group)].sketches
	old := sketches[group]
	if old == nil {
		sketches[group] = sketch
		return nil
	}
	defer sketch.Free()
	return cmp.Or(old.Fold(theirs.Precision), sketch.Fold(old.Info().Precision), old.Merge(sketch))
}

// Take moves the groups of another table into this one, and leaves that empty.
func (t *Table) Take(other *Table) error {
	if err := t.MatchColumns(other.Columns); err != nil {
		return err
	}
	for i := range other.shards {
		for group, sketch := range other.shards[i].sketches {
			delete(other.shards[i].sketches, group)
			if err := t.take(group, sketch); err != nil {
				return err
			}
		}
	}
	return nil
}

// numbered matches the name that a field gets when it has only a number.
var numbered = regexp.MustCompile(`^field[0-9]+$`)

// MatchColumns fails if groups with those fields mean something else than the table's. A number
// matches any name, since it depends on the layout of a log. The table keeps the better names.
func (t *Table) MatchColumns(names []string) error {
	matches := func(a, b string) bool {
		return strings.EqualFold(a, b) || numbered.MatchString(a) || numbered.MatchString(b)
	}
	if !slices.EqualFunc(t.Columns, names, matches) {
		return fmt.Errorf("it is grouped by %q, but the earlier input by %q", names, t.Columns)
	}
	for i, name := range names {
		if numbered.MatchString(t.Columns[i]) && !numbered.MatchString(name) {
			t.Columns[i] = name
		}
	}
	return nil
}

// Fold lowers every precision to that given, unless it is as low already.
func (t *Table) Fold(precision int) (err error) {
	for _, row := range t.rows() {
		err = cmp.Or(err, row.sketch.Fold(precision))
	}
	if t.Model != nil {
		err = cmp.Or(err, t.Model.Fold(precision))
	}
	return err
}

// Len is the number of groups.
func (t *Table) Len() (groups int) {
	for i := range t.shards {
		groups += len(t.shards[i].sketches)
	}
	return groups
}

type row struct {
	group  string
	sketch *core.Sketch
	count  uint64
}

// rows are in no order, and not yet counted.
func (t *Table) rows() []row {
	rows := make([]row, 0, t.Len())
	for i := range t.shards {
		for group, sketch := range t.shards[i].sketches {
			rows = append(rows, row{group: group, sketch: sketch})
		}
	}
	return rows
}

// Union makes a sketch of the keys of all groups, in a table that has a Model. It first folds them
// to one precision.
func (t *Table) Union() (*core.Sketch, error) {
	union, err := t.Model.NewAlike()
	if err != nil {
		return nil, err
	}
	err = t.Fold(union.Info().Precision)
	for _, row := range t.rows() {
		err = cmp.Or(err, union.Merge(row.sketch))
	}
	return union, err
}
