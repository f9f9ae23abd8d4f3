// Package saved reads and replaces the files that hold filters, sketches and tables.
package saved

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"xtcprob/cmd/xtc-prob/internal/core"
	"xtcprob/cmd/xtc-prob/internal/records"
	"xtcprob/cmd/xtc-prob/internal/table"
)

// A File is what a saved or live file holds.
type File struct {
	core.Stored
	Table *table.Table // nil unless the filter and the sketch both are
	Name  string       // for messages
	Size  int64
}

// Kind is the word for what the file holds.
func (f *File) Kind() string {
	switch {
	case f.Filter != nil:
		return "filter"
	case f.Table != nil:
		return "table"
	}
	return "sketch"
}

// Contents is what saves the file again.
func (f *File) Contents() core.Contents {
	switch {
	case f.Filter != nil:
		return f.Filter
	case f.Table != nil:
		return core.Stream(f.Table.Write)
	}
	return f.Sketch
}

// Free releases what the file holds.
func (f *File) Free() {
	if f.Stored.Free(); f.Table != nil {
		f.Table.Free()
	}
}

// Load copies the file at path, which may be a pipe, or "-" for standard input.
func Load(path string) (*File, error) { return open(path, core.Load) }

// Map is Load, but it maps a filter if its file allows that. If trusted, it skips the checksum.
func Map(path string, trusted bool) (*File, error) {
	return open(path, func(path string) (core.Stored, error) { return core.Map(path, trusted) })
}

// Share opens a live file, to change it in place.
func Share(path string) (*File, error) { return open(path, core.Share) }

func open(path string, openRegular func(path string) (core.Stored, error)) (*File, error) {
	if status, err := os.Stat(path); err == nil && path != "-" && core.IsStored(startOfRegular(path)) {
		stored, err := openRegular(path)
		if err != nil {
			return nil, named(path, err)
		}
		return &File{Stored: stored, Name: path, Size: status.Size()}, nil
	}
	in, err := records.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return Read(in)
}

// IsIn reports whether an input holds a filter, sketch or table, and not text.
func IsIn(in *records.Input) bool { return core.IsStored(in.Head()) || table.Is(in.Peek) }

// Read is Load for an input that is open already.
func Read(in *records.Input) (*File, error) {
	file := &File{Name: in.Name}
	var err error
	if !core.IsStored(in.Head()) && table.Is(in.Peek) {
		file.Table, err = table.Read(in)
	} else {
		file.Stored, err = core.Read(in)
	}
	if err != nil {
		return nil, named(in.Name, err)
	}
	file.Size = in.BytesRead()
	return file, nil
}

// named puts the user's name for a file before the cause, in place of the system call's.
func named(name string, err error) error {
	if err == nil {
		return nil
	}
	if failure := new(fs.PathError); errors.As(err, &failure) {
		err = failure.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
