package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"xtcprob/cmd/xtc-prob/internal/core"
	"xtcprob/cmd/xtc-prob/internal/saved"
)

// An output is where -o sends a result. The caller must close it.
type output struct {
	name string
	file *saved.Destination // nil for standard output
}

// openOutput refuses, before any work is done, what could not or should not be written. A saved input
// may be the same file, as a running total is, so then other commands that update it wait from now on.
func openOutput(o *options) (*output, error) {
	inputs := orStandardInput(o.files)
	if o.output == "-" {
		if isTerminal(os.Stdout) {
			return nil, errors.New("standard output is a terminal: redirect it, or name a file with -o")
		}
		return &output{name: "standard output"}, refuseAsStandardOutput(inputs)
	}
	old, _ := os.Stat(o.output)
	if err := refuseAsOutput(old, inputs); err != nil && !saved.IsSaved(o.output) {
		return nil, err
	}
	file, err := saved.NewDestination(o.output, o.force)
	if errors.Is(err, saved.ErrProtected) || errors.Is(err, saved.ErrForeign) {
		return nil, fmt.Errorf("%w: give --force to replace it", err)
	}
	if err == nil && slices.ContainsFunc(inputs, saved.IsSaved) {
		err = file.Lock(nil)
	}
	return &output{o.output, file}, err
}

func (out *output) save(contents core.Contents) error {
	if out.file == nil {
		return contents.Export(stdout)
	}
	return out.file.Save(contents)
}

func (out *output) close() {
	if out.file != nil {
		out.file.Unlock()
	}
}

func sketchContents(sketch *core.Sketch, packed bool) core.Contents {
	if packed {
		return sketch.Packed()
	}
	return sketch
}

func refuseAsStandardOutput(inputs []string) error {
	status, _ := os.Stdout.Stat()
	return refuseAsOutput(status, inputs)
}

// refuseAsOutput fails if one of the inputs is that regular file. The file may be nil.
func refuseAsOutput(file fs.FileInfo, inputs []string) error {
	for _, path := range inputs {
		if input, err := statInput(path); err == nil && input.Mode().IsRegular() && os.SameFile(input, file) {
			return fmt.Errorf("%s: the input is also the output", inputName(path))
		}
	}
	return nil
}
