package main

import (
	"fmt"

	"xtcprob/cmd/xtc-prob/internal/saved"
)

func runOverlap(o *options) (err error) {
	var pair [2]*saved.File
	for i, path := range o.files {
		if pair[i], err = saved.Load(path); err != nil {
			return err
		}
		if pair[i].Sketch == nil {
			return fmt.Errorf("%s: this is a %s, but overlap needs sketches from xtc-prob count -o", pair[i].Name, pair[i].Kind())
		}
	}
	if err := saved.MatchSketches(pair[0], pair[1]); err != nil {
		return err
	}
	shared, err := pair[0].Sketch.Overlap(pair[1].Sketch)
	if err != nil {
		return fmt.Errorf("the overlap: %w", err)
	}
	return printf("%.0f (95%%: %.0f to %.0f)\n", shared.Value, shared.Low, shared.High)
}
