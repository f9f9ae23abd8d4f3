// Package table keeps a sketch for each group of records, and stores them as PostgreSQL's COPY text.
package table

import (
	"fmt"
	"iter"

	"xtcprob/prob"
)

// A Table maps groups to sketches. A group's name is its fields joined by NUL.
type Table struct {
	Columns []string // the names of the fields
	options prob.SketchOptions
	shards  [shardCount]shard

	unchecked int // the bytes that spend has allowed since it last checked
}

// New makes a table with no groups, and no Options.
func New(columns []string) *Table {
	t := &Table{Columns: columns}
	for i := range t.shards {
		t.shards[i].slots = make([]slot, 8)
	}
	return t
}

// Options are those of every group's sketch. Their precision is 0 until the table has admitted any.
func (t *Table) Options() prob.SketchOptions { return t.options }

// Admit lowers the table's precision to that of such sketches, or says why it cannot hold them.
func (t *Table) Admit(theirs prob.SketchOptions) error {
	ours := &t.options
	switch {
	case ours.Precision == 0:
		*ours = prob.SketchOptions{Precision: theirs.Precision, Sparse: true, Hash: theirs.Hash, Seed: theirs.Seed}
	case ours.Hash != theirs.Hash || ours.Seed != theirs.Seed:
		return fmt.Errorf("the sketches differ in their hash or seed: %s with seed %d, and %s with seed %d",
			ours.Hash, ours.Seed, theirs.Hash, theirs.Seed)
	}
	return t.Fold(theirs.Precision)
}

// Fold lowers the precision to that given, unless it is as low already.
func (t *Table) Fold(precision int) error {
	if t.options.Precision <= precision {
		return nil
	}
	t.options.Precision = precision
	for _, sketch := range t.groups() {
		if err := t.spend(0); err != nil {
			return err
		}
		folded, err := sketch.Fold(precision)
		if err != nil {
			return err
		}
		*sketch = *folded
	}
	return nil
}

// groups yields each name and sketch, in no order.
func (t *Table) groups() iter.Seq2[[]byte, *prob.Sketch] {
	return func(yield func([]byte, *prob.Sketch) bool) {
		for i := range t.shards {
			s := &t.shards[i]
			for g := group(1); g <= group(s.size); g++ {
				if !yield(s.name(g), s.sketch(g)) {
					return
				}
			}
		}
	}
}

func (t *Table) find(name []byte) (*prob.Sketch, error) {
	text := string(name)
	shard, hash := locate(text)
	return t.shards[shard].find(hash, text, &t.options)
}

// Take adds the keys of another table, group by group. The caller must not use that again.
func (t *Table) Take(other *Table) error {
	if err := t.MatchColumns(other.Columns); err != nil || other.options.Precision == 0 {
		return err
	}
	if err := t.Admit(other.options); err != nil {
		return err
	}
	if err := other.Fold(t.options.Precision); err != nil {
		return err
	}
	for name, from := range other.groups() {
		if err := t.spend(len(name)); err != nil {
			return err
		}
		to, err := t.find(name)
		if err == nil {
			err = to.Merge(from)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Len is the number of groups.
func (t *Table) Len() (groups int) {
	for i := range t.shards {
		groups += int(t.shards[i].size)
	}
	return groups
}

// Union makes a sketch of the keys of all groups.
func (t *Table) Union() (*prob.Sketch, error) {
	union, err := prob.NewSketch(t.options)
	for _, sketch := range t.groups() {
		if err == nil {
			err = union.Merge(sketch)
		}
	}
	return union, err
}
