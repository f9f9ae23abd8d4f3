package saved

import (
	"cmp"
	"errors"
	"fmt"

	"xtcprob/prob"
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
		empty, err := EmptyLike(next.Sketch)
		if err != nil {
			return named(next.Name, err)
		}
		u.File = &File{Sketch: empty, Name: next.Name}
	}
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
	return cmp.Or(differ(a, b, "seed", x.Seed, y.Seed), differ(a, b, "hash", x.Hash, y.Hash),
		named(a.Name, Fold(a.Sketch, y.Precision)), named(b.Name, Fold(b.Sketch, x.Precision)))
}

// EmptyLike makes a sparse sketch with the precision and hashing of another.
func EmptyLike(sketch *prob.Sketch) (*prob.Sketch, error) {
	options := sketch.Info().SketchOptions
	options.Sparse, options.Concurrent = true, false
	return prob.NewSketch(options)
}

// Fold lowers a sketch's precision to that given, unless it is as low already.
func Fold(sketch *prob.Sketch, precision int) error {
	if sketch.Info().Precision <= precision {
		return nil
	}
	folded, err := sketch.Fold(precision)
	if err == nil {
		*sketch = *folded
	}
	return err
}

func mergeFilters(a, b *File) error {
	err := a.Filter.Merge(b.Filter)
	if err == nil || errors.Is(err, prob.ErrNoMemory) {
		return named(b.Name, err)
	}
	x, y := a.Filter.Info(), b.Filter.Info()
	return cmp.Or(refuseGrowing(a, x), refuseGrowing(b, y),
		differ(a, b, "layout", x.Layout, y.Layout),
		differ(a, b, "seed", x.Seed, y.Seed),
		differ(a, b, "hash", x.Hash, y.Hash),
		differ(a, b, "number of lines (-n)", x.Capacity, y.Capacity),
		differ(a, b, "rate (-r)", x.Rate, y.Rate),
		fmt.Errorf("%s and %s differ in their bits or probes: see xtc-prob info", a.Name, b.Name))
}

func refuseGrowing(file *File, info prob.FilterInfo) error {
	if info.Grow && info.Layout != prob.Fingerprints {
		return fmt.Errorf("%s: a growing filter cannot be merged: build each with the same -n, or with --fingerprints", file.Name)
	}
	return nil
}

func differ[T comparable](a, b *File, option string, x, y T) error {
	if x == y {
		return nil
	}
	return fmt.Errorf("%s and %s differ in their %s: %v and %v", a.Name, b.Name, option, x, y)
}
