package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"

	"xtcprob/cmd/xtc-prob/internal/records"
	"xtcprob/cmd/xtc-prob/internal/saved"
	"xtcprob/cmd/xtc-prob/internal/table"
	"xtcprob/prob"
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
	if err := out.refuseStale(in.Kind != saved.Text && !in.IsRegular()); err != nil {
		return err
	}
	if in.Kind == saved.Table {
		return countTable(o, out, total, in)
	} else if in.Kind != saved.Text {
		return countSketch(o, total, in)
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

func countSketch(o *options, total *saved.Union, in *saved.Input) error {
	file, err := in.Load()
	switch {
	case err != nil:
		return err
	case file.Filter != nil:
		return fmt.Errorf("%s: this is a saved filter, not text or a sketch: see xtc-prob info", in.Name)
	case o.given("by"):
		return fmt.Errorf("%s: this is a sketch, which has no groups: leave out --by", in.Name)
	}
	if err := refuseHashing(o, total, in, file.SketchOptions()); err != nil {
		return err
	}
	if o.given("precision") {
		if err := saved.Fold(file.Sketch, o.precision); err != nil {
			return err
		}
	}
	return total.Take(file)
}

func countTable(o *options, out *output, total *saved.Union, in *saved.Input) error {
	by := table.Grouping{By: o.parser.By(), WithText: o.given("fields") || o.text.CSV || o.text.Header}
	t, isCoarser, err := by.Read(in)
	if err != nil {
		return fmt.Errorf("%s: %w", in.Name, err)
	}
	input, _ := os.Stat(in.Name)
	output, _ := os.Stat(o.output)
	if isCoarser && out.file != nil && !o.force && os.SameFile(input, output) {
		return fmt.Errorf("%s: --by would join its groups for good: save under another name, or give --force", in.Name)
	}
	if err := refuseHashing(o, total, in, t.Options()); err != nil && t.Len() > 0 {
		return err
	}
	if o.given("precision") {
		if err := t.Fold(o.precision); err != nil {
			return err
		}
	}
	return total.Take(&saved.File{Table: t, Name: in.Name})
}

// refuseHashing fails if a saved input has come too late to decide how text is hashed.
func refuseHashing(o *options, total *saved.Union, in *saved.Input, theirs prob.SketchOptions) error {
	if o.given("seed") && theirs.Seed != o.seed {
		return fmt.Errorf("%s: its seed is %d, and cannot change: leave out --seed", in.Name, theirs.Seed)
	}
	if total.File != nil && total.IsText && (theirs.Seed != o.seed || theirs.Hash != prob.XXH3) {
		return fmt.Errorf("%s: it has another seed or hash than the text before it: name it first, since pipes are read in order", in.Name)
	}
	return nil
}

// countText gives each part of a file a sketch of its own.
func countText(o *options, total *saved.Union, in *records.Input) (err error) {
	if total.File == nil {
		total.File = &saved.File{Name: in.Name, IsText: true}
		if total.Sketch, err = prob.NewSketch(prob.SketchOptions{Precision: o.precision, Seed: o.seed, Sparse: true}); err != nil {
			return err
		}
	}
	if total.Sketch == nil {
		return fmt.Errorf("%s is a table, so the text of %s needs --by", total.Name, in.Name)
	}
	parts := o.parser.Split(in, runtime.GOMAXPROCS(0))
	sketches := make([]*prob.Sketch, len(parts))
	for i := range parts {
		if sketches[i], err = saved.EmptyLike(total.Sketch); err != nil {
			return err
		}
	}
	err = readParts(parts, func(part int, batch *records.Batch) error {
		return sketches[part].AddBatch(prob.Strings(batch.Keys))
	})
	for _, sketch := range sketches {
		err = cmp.Or(err, total.Sketch.Merge(sketch))
	}
	return err
}

// countGroups lets the parts of a file share the table.
func countGroups(o *options, total *saved.Union, in *records.Input) (err error) {
	if total.File == nil {
		total.File = &saved.File{Table: table.New(o.parser.GroupNames()), Name: in.Name, IsText: true}
	}
	t := total.Table
	if t.Options().Precision == 0 {
		if err := t.Admit(prob.SketchOptions{Precision: o.precision, Hash: prob.XXH3, Seed: o.seed}); err != nil {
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
