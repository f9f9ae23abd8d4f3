// Package table keeps a sketch for each group of records, and stores them as PostgreSQL's COPY text.
package table

import (
	"fmt"

	"xtcprob/cmd/xtc-prob/internal/core"
)

// A Table maps groups to sketches. A group's name is its fields joined by NUL.
type Table struct {
	Columns []string // the names of the fields
	// Model is an empty sketch with the hashing of all the others, and with the precision to which
	// they are folded when they are used. It is nil in a table that was read with no rows.
	Model  *core.Sketch
	shards [shardCount]shard
}

// New makes a table with no groups, and no Model.
func New(columns []string) *Table {
	t := &Table{Columns: columns}
	for i := range t.shards {
		t.shards[i].slots = make([]slot, 8)
	}
	return t
}

// Free releases the table, which must not be used again.
func (t *Table) Free() {
	for g := range t.groups() {
		if g.sketch != nil {
			g.sketch.Free()
		}
	}
	if t.Model != nil {
		t.Model.Free()
	}
}

func (t *Table) find(name string) *group {
	hash := hashOf(name)
	return t.shards[shardOf(hash)].find(hash, name)
}

// admit makes the Model fit a sketch, or says why the table cannot hold that.
func (t *Table) admit(sketch *core.Sketch) (err error) {
	if t.Model == nil {
		t.Model, err = sketch.NewAlike()
		return err
	}
	ours, theirs := t.Model.Info(), sketch.Info()
	if ours.Hashing != theirs.Hashing {
		return fmt.Errorf("the sketches differ in their hash or seed: %s with seed %d, and %s with seed %d",
			ours.Function, ours.Seed, theirs.Function, theirs.Seed)
	}
	return t.Model.Fold(theirs.Precision)
}

// Take moves the keys of another table into this one, group by group. The other must still be freed.
func (t *Table) Take(other *Table) error {
	if err := t.MatchColumns(other.Columns); err != nil || other.Model == nil {
		return err
	}
	if err := t.admit(other.Model); err != nil {
		return err
	}
	for from := range other.groups() {
		to, sketch := t.find(from.name), from.sketch
		if from.sketch = nil; sketch != nil {
			if err := to.absorb(sketch); err != nil {
				return err
			}
		}
		for _, token := range from.tokens[:from.waiting] {
			if err := to.add(t.Model, token); err != nil {
				return err
			}
		}
	}
	return nil
}

// Len is the number of groups.
func (t *Table) Len() (groups int) {
	for i := range t.shards {
		groups += t.shards[i].size
	}
	return groups
}

// Union makes a sketch of the keys of all groups, in a table that has a Model.
func (t *Table) Union() (*core.Sketch, error) {
	union, err := t.Model.NewAlike()
	for g := range t.groups() {
		if err == nil {
			err = g.withSketch(t.Model, union.Merge)
		}
	}
	return union, err
}
