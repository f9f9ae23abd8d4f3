package main

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"

	"xtcprob/cmd/xtc-prob/internal/core"
	"xtcprob/cmd/xtc-prob/internal/records"
	"xtcprob/cmd/xtc-prob/internal/saved"
)

func runCount(o *options) (err error) {
	var out *output
	if o.output != "" {
		if out, err = openOutput(o); err != nil {
			return err
		}
		defer out.close()
	}
	var total saved.Union
	for _, path := range savedFirst(orStandardInput(o.files)) {
		if err := countFile(o, &total, path); err != nil {
			return err
		}
	}
	if err := reportSkipped(o.parser); err != nil {
		return err
	}
	if out != nil {
		if err := out.save(sketchContents(total.Sketch, o.pack)); err != nil || o.output == "-" {
			return err
		}
	}
	return printf("%d\n", total.Sketch.Count())
}

// savedFirst lets texts be hashed as the saved sketches were, in whatever order they are named.
func savedFirst(paths []string) []string {
	var sketches, texts []string
	for _, path := range paths {
		if path != "-" && saved.IsSaved(path) {
			sketches = append(sketches, path)
		} else {
			texts = append(texts, path)
		}
	}
	return slices.Concat(sketches, texts)
}

func countFile(o *options, total *saved.Union, path string) error {
	in, err := records.Open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	if core.IsStored(in.Head()) {
		return countSaved(o, total, in)
	}
	if total.File == nil {
		sketch, err := core.NewSketch(o.precision, o.seed)
		if err != nil {
			return err
		}
		total.File = &saved.File{Stored: core.Stored{Sketch: sketch}, Name: in.Name}
	}
	return countParts(total.Sketch, o.parser.Split(in, runtime.GOMAXPROCS(0)))
}

func countSaved(o *options, total *saved.Union, in *records.Input) error {
	file, err := saved.Read(in.Name, in)
	if err != nil {
		return err
	}
	if file.Sketch == nil {
		return fmt.Errorf("%s: this is a saved filter, not text or a sketch: see xtc-prob info", in.Name)
	}
	if seed := file.Sketch.Info().Seed; o.given("seed") && seed != o.seed {
		return fmt.Errorf("%s: its seed is %d, and cannot change: leave out --seed", in.Name, seed)
	}
	if o.given("precision") {
		if err := file.Sketch.Fold(o.precision); err != nil {
			return err
		}
	}
	return total.Take(file)
}

// countParts gives each part of a file a goroutine and a sketch of its own.
func countParts(total *core.Sketch, parts []*records.Reader) (err error) {
	sketches, failures := make([]*core.Sketch, len(parts)), make([]error, len(parts))
	for i := range parts {
		if sketches[i], err = total.NewAlike(); err != nil {
			return err
		}
		defer sketches[i].Free()
	}
	var running sync.WaitGroup
	for i, part := range parts {
		running.Add(1)
		go func() {
			defer running.Done()
			failures[i] = countPart(sketches[i], part)
		}()
	}
	running.Wait()
	for i, sketch := range sketches {
		err = cmp.Or(err, failures[i], total.Merge(sketch))
	}
	return err
}

func countPart(sketch *core.Sketch, part *records.Reader) error {
	for batch := new(records.Batch); ; {
		if err := part.Next(batch); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		noteProgress(batch.Bytes, len(batch.Keys))
		if err := sketch.Add(batch.Keys); err != nil {
			return err
		}
	}
}
