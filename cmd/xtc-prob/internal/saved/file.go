// Package saved reads and replaces the files that hold filters and sketches.
package saved

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"xtcprob/cmd/xtc-prob/internal/core"
)

// A File is a private copy of what a saved or live file holds.
type File struct {
	core.Stored
	Name string // for messages
	Size int64
}

// Kind is the word for what the file holds.
func (f *File) Kind() string {
	if f.Filter != nil {
		return "filter"
	}
	return "sketch"
}

// Contents is what saves the file again.
func (f *File) Contents() core.Contents {
	if f.Filter != nil {
		return f.Filter
	}
	return f.Sketch
}

// Load reads the file at path, which may be a pipe, or "-" for standard input.
func Load(path string) (*File, error) { return open(path, core.Load) }

// Map is Load, but it maps a filter if its file allows that. If trusted, it skips the checksum.
func Map(path string, trusted bool) (*File, error) {
	return open(path, func(path string) (core.Stored, error) { return core.Map(path, trusted) })
}

func open(path string, openRegular func(path string) (core.Stored, error)) (*File, error) {
	if path == "-" {
		return Read("standard input", os.Stdin)
	}
	if status, err := os.Stat(path); err == nil && status.Mode().IsRegular() && status.Size() > 0 {
		stored, err := openRegular(path)
		if err != nil {
			return nil, named(path, err)
		}
		return &File{stored, path, status.Size()}, nil
	}
	stream, err := os.Open(path)
	if err != nil {
		return nil, named(path, err)
	}
	defer stream.Close()
	return Read(path, stream)
}

// Read is Load for a stream that is open already.
func Read(name string, r io.Reader) (*File, error) {
	stored, size, err := core.Read(r)
	if err != nil {
		return nil, named(name, err)
	}
	return &File{stored, name, size}, nil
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
