package saved

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"

	"xtcprob/cmd/xtc-prob/internal/table"
	"xtcprob/prob"
)

// A File is what a saved or live file holds.
type File struct {
	// All but one of these are nil.
	Filter *prob.Filter
	Sketch *prob.Sketch
	Table  *table.Table

	Packed bool   // the form in which a sketch is saved
	Name   string // for messages
	Size   int64
	IsText bool // it was counted from the text of that name, and not loaded
}

// Load copies the file at path, which may be a pipe, or "-" for standard input.
func Load(path string) (*File, error) {
	in, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return in.Load()
}

// Kind is what the file holds.
func (f *File) Kind() Kind {
	switch {
	case f.Filter != nil:
		return Filter
	case f.Table != nil:
		return Table
	}
	return Sketch
}

// Precision is that of the file's sketches, or 0 if it has none.
func (f *File) Precision() int { return f.SketchOptions().Precision }

// SketchOptions are those of the file's sketches, or zero if it has none.
func (f *File) SketchOptions() prob.SketchOptions {
	switch {
	case f.Sketch != nil:
		return f.Sketch.Info().SketchOptions
	case f.Table != nil:
		return f.Table.Options()
	}
	return prob.SketchOptions{}
}

// WriteTo writes the bytes that save the file.
func (f *File) WriteTo(w io.Writer) (int64, error) {
	switch {
	case f.Filter != nil:
		return f.Filter.WriteTo(w)
	case f.Table != nil:
		return f.Table.WriteTo(w)
	case f.Packed:
		packed, err := f.Sketch.AppendPacked(nil)
		if err != nil {
			return 0, err
		}
		return bytes.NewReader(packed).WriteTo(w)
	}
	return f.Sketch.WriteTo(w)
}

// named puts the user's name for a file before the cause, in place of the system call's.
func named(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, withoutPath(err))
}

func withoutPath(err error) error {
	if failure, ok := err.(*fs.PathError); ok {
		return failure.Err
	}
	return err
}
