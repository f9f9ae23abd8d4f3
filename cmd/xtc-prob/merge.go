package main

import (
	"fmt"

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
	var unused int64
	for _, path := range o.files {
		if err := out.refuseStale(isStream(path)); err != nil {
			return err
		}
		reclaim(unused)
		next, err := saved.Load(path)
		if err != nil {
			return err
		}
		if next.Filter != nil && union.File != nil {
			unused = next.Size
		}
		if o.pack && next.Filter != nil {
			return fmt.Errorf("%s: this is a filter, but --pack is for sketches", next.Name)
		}
		if err := union.Take(next); err != nil {
			return err
		}
		if err := out.admit(union.Kind(), union.Precision()); err != nil {
			return err
		}
	}
	if err := out.refuseOverfull(union.Filter); err != nil {
		return err
	}
	union.Packed = o.pack
	return out.save(union.File)
}
