package saved

import (
	"cmp"
	"errors"
	"fmt"

	"xtcprob/cmd/xtc-prob/internal/core"
)

// A Union is the keys of several files. It has the name of the first, and is nil before that.
type Union struct{ *File }

// Take adds the keys of next, which the caller must not use again.
func (u *Union) Take(next *File) error {
	switch {
	case u.File == nil && next.Sketch == nil:
		u.File = next
		return nil
	case u.File == nil:
		// A new sketch has the same flags whichever input comes first.
		empty, err := next.Sketch.NewAlike()
		if err != nil {
			return named(next.Name, err)
		}
		u.File = &File{Stored: core.Stored{Sketch: empty}, Name: next.Name}
	}
	defer next.Free()
	if u.Kind() != next.Kind() {
		return fmt.Errorf("%s is a %s, but %s is a %s", u.Name, u.Kind(), next.Name, next.Kind())
	}
	if u.Filter != nil {
		return mergeFilters(u.File, next)
	}
	if u.Table != nil {
		return named(next.Name, u.Table.Take(next.Table))
	}
	if err := MatchSketches(u.File, next); err != nil {
		return err
	}
	return named(next.Name, u.Sketch.Merge(next.Sketch))
}

// MatchSketches folds two sketches to the same precision, or says why they cannot be combined.
func MatchSketches(a, b *File) error {
	x, y := a.Sketch.Info(), b.Sketch.Info()
	return cmp.Or(differInHashing(a, b, x.Hashing, y.Hashing),
		named(a.Name, a.Sketch.Fold(y.Precision)), named(b.Name, b.Sketch.Fold(x.Precision)))
}

func mergeFilters(a, b *File) error {
	err := a.Filter.Merge(b.Filter)
	if err == nil || errors.Is(err, core.ErrNoMemory) {
		return named(b.Name, err)
	}
	x, y := a.Filter.Info(), b.Filter.Info()
	return cmp.Or(refuseGrowing(a, x), refuseGrowing(b, y),
		differ(a, b, "layout", x.Layout, y.Layout),
		differInHashing(a, b, x.Hashing, y.Hashing),
		differ(a, b, "number of lines (-n)", x.Capacity, y.Capacity),
		differ(a, b, "rate (-r)", x.Rate, y.Rate),
		fmt.Errorf("%s and %s differ in their bits or probes: see xtc-prob info", a.Name, b.Name))
}

func refuseGrowing(file *File, info core.FilterInfo) error {
	if info.Grows && info.Layout != core.Fingerprints {
		return fmt.Errorf("%s: a growing filter cannot be merged: build each with the same -n, or with --fingerprints", file.Name)
	}
	return nil
}

func differInHashing(a, b *File, x, y core.Hashing) error {
	return cmp.Or(differ(a, b, "seed", x.Seed, y.Seed), differ(a, b, "hash", x.Function, y.Function))
}

func differ[T comparable](a, b *File, option string, x, y T) error {
	if x == y {
		return nil
	}
	return fmt.Errorf("%s and %s differ in their %s: %v and %v", a.Name, b.Name, option, x, y)
}
