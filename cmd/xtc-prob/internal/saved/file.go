package saved

import (
	"fmt"
	"io"
	"io/fs"

	"xtcprob/cmd/xtc-prob/internal/core"
	"xtcprob/cmd/xtc-prob/internal/table"
)

// A File is what a saved or live file holds.
type File struct {
	core.Stored
	Table  *table.Table // nil unless the filter and the sketch both are
	Packed bool         // the form in which a sketch is saved
	Name   string       // for messages
	Size   int64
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
func (f *File) Precision() int {
	switch {
	case f.Sketch != nil:
		return f.Sketch.Info().Precision
	case f.Table != nil:
		return f.Table.Options().Precision
	}
	return 0
}

// Contents is what saves the file again.
func (f *File) Contents() core.Contents {
	switch {
	case f.Filter != nil:
		return f.Filter
	case f.Table != nil:
		return core.Stream(func(w io.Writer) error {
			_, err := f.Table.WriteTo(w)
			return err
		})
	case f.Packed:
		return f.Sketch.Packed()
	}
	return f.Sketch
}

// Free releases what the file holds.
func (f *File) Free() {
	f.Stored.Free()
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
