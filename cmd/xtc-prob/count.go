package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"

	"xtcprob/cmd/xtc-prob/internal/core"
	"xtcprob/cmd/xtc-prob/internal/records"
	"xtcprob/cmd/xtc-prob/internal/saved"
	"xtcprob/cmd/xtc-prob/internal/table"
)

func runCount(o *options) (err error) {
	out := &output{}
	if o.output != "" {
		out, err = openOutput(o)
	} else {
		err = findInputs(o.files, nil)
	}
	if err != nil {
		return err
	}
	defer out.close()
	var total saved.Union
	for in, err := range savedFirst(o.files) {
		if err == nil {
			err = countInput(o, out, &total, in)
		}
		if err != nil {
			return err
		}
	}
	if err := reportSkipped(o.parser); err != nil {
		return err
	}
	if o.output != "" {
		total.Packed = o.pack
		if err := out.save(total.File); err != nil || o.output == "-" {
			return err
		}
	}
	if total.Table != nil {
		eraseProgress()
		return total.Table.WriteCounts(stdout)
	}
	return printf("%d\n", total.Sketch.Count())
}

// countInput finds out before a text is read whether the output will take the result.
func countInput(o *options, out *output, total *saved.Union, in *saved.Input) error {
	if in.Kind != saved.Text {
		return countSaved(o, out, total, in)
	}
	kind, count, precision := saved.Sketch, countText, o.precision
	if o.given("by") {
		kind, count = saved.Table, countGroups
	}
	if total.File != nil {
		kind, precision = total.Kind(), total.Precision()
	}
	if err := out.admit(kind, precision); err != nil {
		return err
	}
	return count(o, total, in.Input)
}

// regroup reads a table by the fields of --by. It does not let that replace a finer table by mistake.
func regroup(o *options, out *output, in *saved.Input) (*saved.File, error) {
	by := table.Grouping{By: o.parser.By(), WithText: o.given("fields") || o.text.CSV || o.text.Header}
	t, isCoarser, err := by.Read(in)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.Name, err)
	}
	input, _ := os.Stat(in.Name)
	output, _ := os.Stat(o.output)
	if isCoarser && out.file != nil && !o.force && os.SameFile(input, output) {
		return nil, fmt.Errorf("%s: --by would join its groups for good: save under another name, or give --force", in.Name)
	}
	return &saved.File{Table: t, Name: in.Name}, nil
}

func countSaved(o *options, out *output, total *saved.Union, in *saved.Input) (err error) {
	var file *saved.File
	if in.Kind == saved.Table {
		file, err = regroup(o, out, in)
	} else {
		file, err = in.Load()
	}
	if err != nil {
		return err
	}
	model := file.Sketch
	switch {
	case file.Filter != nil:
		return fmt.Errorf("%s: this is a saved filter, not text or a sketch: see xtc-prob info", in.Name)
	case file.Table != nil:
		model = file.Table.Model
	case o.given("by"):
		return fmt.Errorf("%s: this is a sketch, which has no groups: leave out --by", in.Name)
	}
	if model != nil && o.given("seed") && model.Info().Seed != o.seed {
		return fmt.Errorf("%s: its seed is %d, and cannot change: leave out --seed", in.Name, model.Info().Seed)
	}
	if model != nil && o.given("precision") {
		if err := model.Fold(o.precision); err != nil {
			return err
		}
	}
	return total.Take(file)
}

// countText gives each part of a file a sketch of its own.
func countText(o *options, total *saved.Union, in *records.Input) (err error) {
	if total.File == nil {
		total.File = &saved.File{Name: in.Name}
		if total.Sketch, err = core.NewSketch(o.precision, o.seed); err != nil {
			return err
		}
	}
	if total.Sketch == nil {
		return fmt.Errorf("%s is a table, so the text of %s needs --by", total.Name, in.Name)
	}
	parts := o.parser.Split(in, runtime.GOMAXPROCS(0))
	sketches := make([]*core.Sketch, len(parts))
	for i := range parts {
		if sketches[i], err = total.Sketch.NewAlike(); err != nil {
			return err
		}
		defer sketches[i].Free()
	}
	err = readParts(parts, func(part int, batch *records.Batch) error { return sketches[part].Add(batch.Keys) })
	for _, sketch := range sketches {
		err = cmp.Or(err, total.Sketch.Merge(sketch))
	}
	return err
}

// countGroups lets the parts of a file share the table.
func countGroups(o *options, total *saved.Union, in *records.Input) (err error) {
	if total.File == nil {
		total.File = &saved.File{Table: table.New(o.parser.GroupNames()), Name: in.Name}
	}
	t := total.Table
	if t.Model == nil {
		if t.Model, err = core.NewSketch(o.precision, o.seed); err != nil {
			return err
		}
	}
	err = readParts(o.parser.Split(in, runtime.GOMAXPROCS(0)), func(_ int, batch *records.Batch) error {
		return t.Add(batch.Groups, batch.Keys)
	})
	if err != nil {
		return err
	}
	// Only now has a CSV header named the columns that were chosen by number.
	if err := t.MatchColumns(o.parser.GroupNames()); err != nil {
		return fmt.Errorf("%s: %w", in.Name, err)
	}
	return nil
}

// readParts reads each part on a goroutine of its own, and returns the first part's error.
func readParts(parts []*records.Reader, handle func(part int, batch *records.Batch) error) error {
	failures := make([]error, len(parts))
	read := func(part int) {
		var err error
		for batch := new(records.Batch); err == nil; {
			if err = parts[part].Next(batch); err == nil {
				noteProgress(batch.Bytes, len(batch.Keys))
				err = handle(part, batch)
			}
		}
		if err != io.EOF {
			failures[part] = err
		}
	}
	var running sync.WaitGroup
	for part := range parts {
		running.Add(1)
		go func() {
			defer running.Done()
			read(part)
		}()
	}
	running.Wait()
	return cmp.Or(failures...)
}
