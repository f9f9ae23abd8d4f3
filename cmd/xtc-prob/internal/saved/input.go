// Package saved tells what an input holds, and reads and replaces the files that hold filters,
// sketches and tables.
package saved

import (
	"errors"
	"slices"

	"xtcprob/cmd/xtc-prob/internal/records"
	"xtcprob/cmd/xtc-prob/internal/table"
	"xtcprob/prob"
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
	header prob.Header // of a filter or sketch
}

// Open opens the file at path, or standard input for "-". It reads as far ahead as the kind requires.
func Open(path string) (*Input, error) {
	in, err := records.Open(path)
	if err != nil {
		return nil, err
	}
	return identify(in, true), nil
}

// OpenPromptly is Open, but waits for no more than one line of a pipe, unless that is the header of a
// saved table. If a later row shows a table, reading fails there.
func OpenPromptly(path string) (*Input, error) {
	in, err := records.Open(path)
	if err != nil {
		return nil, err
	}
	mayWait := in.IsRegular() || table.HasOwnHeader(in.Head())
	if !mayWait {
		in.Wrap(table.Watch)
	}
	return identify(in, mayWait), nil
}

func identify(opened *records.Input, mayWait bool) *Input {
	in := &Input{Input: opened, Kind: Text}
	header, err := prob.Peek(in.Head())
	switch {
	case isStored(in.Head(), header, err):
		in.Kind, in.header = Sketch, header
		if err != nil {
			in.Kind = Unreadable
		} else if header.IsFilter {
			in.Kind = Filter
		}
	case mayWait && table.Is(in.Peek), !mayWait && table.Shows(in.Head()):
		in.Kind = Table
	}
	return in
}

// isStored tells a filter or sketch from text. Text can start as a packed sketch does, so a control
// byte or the checksum must confirm one.
func isStored(head []byte, header prob.Header, err error) bool {
	const magicSize = 8
	if !header.Packed {
		return len(head) >= magicSize && !errors.Is(err, prob.ErrFormat)
	}
	isControl := func(b byte) bool { return b < ' ' && b != '\t' && b != '\n' && b != '\r' }
	return err == nil && (slices.ContainsFunc(head, isControl) || new(prob.Sketch).UnmarshalBinary(head) == nil)
}

// Load copies what the input holds. Text is an error.
func (in *Input) Load() (_ *File, err error) {
	const barestTable = "xtc_hll\n" // is text wherever text can be
	file := &File{Name: in.Name, Packed: in.header.Packed}
	switch {
	case in.Kind == Table || string(in.Head()) == barestTable:
		file.Table, err = table.Read(in)
	case in.Kind == Sketch || in.Kind == Text:
		file.Sketch = new(prob.Sketch)
		_, err = file.Sketch.ReadFrom(in)
	default:
		file.Filter = new(prob.Filter)
		_, err = file.Filter.ReadFrom(in)
	}
	if err != nil {
		return nil, named(in.Name, err)
	}
	file.Size = in.BytesRead()
	return file, nil
}

// Map is Load, but it maps a filter if its file allows that. If trusted, it skips the checksum.
func (in *Input) Map(trusted bool) (*File, error) {
	if plain := in.Plain(); plain != nil && in.Kind == Filter {
		if filter, err := prob.MapFilter(plain, trusted); err == nil {
			return &File{Filter: filter, Name: in.Name}, nil
		}
	}
	return in.Load() // which also finds the reason for a failure
}
