// Package saved tells what an input holds, and reads and replaces the files that hold filters,
// sketches and tables.
package saved

import (
	"xtcprob/cmd/xtc-prob/internal/core"
	"xtcprob/cmd/xtc-prob/internal/records"
	"xtcprob/cmd/xtc-prob/internal/table"
)

// A Kind is what an input holds, in the word that messages use.
type Kind string

const (
	Text   Kind = "text"
	Filter Kind = "filter"
	Sketch Kind = "sketch"
	Table  Kind = "table"
	// Unreadable starts as a filter or sketch does. Load gives the cause.
	Unreadable Kind = "damaged or newer file"
)

// An Input is an open file or pipe, whose first bytes have shown its kind. None has been taken yet.
type Input struct {
	*records.Input
	Kind   Kind
	header core.Header // of a filter or sketch
}

// Open opens the file at path, or standard input for "-". It reads as far ahead as the kind requires.
func Open(path string) (*Input, error) {
	in, err := records.Open(path)
	if err != nil {
		return nil, err
	}
	return identify(in, true), nil
}

// OpenPromptly is Open, but waits for no more than one line of a pipe.
func OpenPromptly(path string) (*Input, error) {
	in, err := records.Open(path)
	if err != nil {
		return nil, err
	}
	return identify(in, in.IsRegular()), nil
}

func identify(opened *records.Input, mayWait bool) *Input {
	in := &Input{Input: opened, Kind: Text}
	header, err := core.Inspect(in.Head())
	switch {
	case err == nil && header.IsFilter:
		in.Kind, in.header = Filter, header
	case err == nil:
		in.Kind, in.header = Sketch, header
	case core.IsStored(in.Head()):
		in.Kind = Unreadable
	case mayWait && table.Is(in.Peek), !mayWait && table.Shows(in.Head()):
		in.Kind = Table
	}
	return in
}

// Load copies what the input holds. Text is an error.
func (in *Input) Load() (*File, error) {
	const barestTable = "xtc_hll\n" // is text wherever text can be
	if in.Kind != Table && string(in.Head()) != barestTable {
		return in.restore(core.Load)
	}
	t, err := table.Read(in)
	if err != nil {
		return nil, named(in.Name, err)
	}
	return &File{Table: t, Name: in.Name, Size: in.BytesRead()}, nil
}

// Map is Load, but it maps a filter if its file allows that. If trusted, it skips the checksum.
func (in *Input) Map(trusted bool) (*File, error) {
	if in.Kind != Filter {
		return in.Load()
	}
	return in.restore(func(path string) (core.Stored, error) { return core.Map(path, trusted) })
}

func (in *Input) restore(openPlain func(path string) (core.Stored, error)) (_ *File, err error) {
	file := &File{Name: in.Name, Packed: in.header.Packed}
	if plain, size := in.Plain(); plain != nil && in.Kind != Text {
		file.Stored, err = openPlain(plain.Name())
		file.Size = size
	} else {
		file.Stored, err = core.Read(in)
		file.Size = in.BytesRead()
	}
	if err != nil {
		return nil, named(in.Name, err)
	}
	return file, nil
}
