package main

import (
	"fmt"

	"xtcprob/cmd/xtc-prob/internal/core"
	"xtcprob/cmd/xtc-prob/internal/saved"
)

// runMerge holds only the union and one input at a time.
func runMerge(o *options) error {
	out, err := openOutput(o)
	if err != nil {
		return err
	}
	defer out.close()
	var union saved.Union
	for _, path := range o.files {
		next, err := saved.Load(path)
		if err != nil {
			return err
		}
		if o.pack && next.Filter != nil {
			return fmt.Errorf("%s: this is a filter, but --pack is for sketches", next.Name)
		}
		if err := union.Take(next); err != nil {
			return err
		}
	}
	if union.Filter != nil {
		warnIfOverfull(union.Filter, out.name)
	}
	return out.save(unionContents(union, o.pack))
}

func unionContents(union saved.Union, packed bool) core.Contents {
	if union.Sketch != nil {
		return sketchContents(union.Sketch, packed)
	}
	return union.Contents()
}
