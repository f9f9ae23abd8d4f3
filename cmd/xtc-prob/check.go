package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"xtcprob/cmd/xtc-prob/internal/records"
	"xtcprob/cmd/xtc-prob/internal/saved"
	"xtcprob/prob"
)

func runCheck(o *options) error {
	if o.saved == "-" && slices.Contains(o.files, "-") {
		return errors.New("standard input cannot hold both the filter and the lines")
	}
	if err := findInputs(append([]string{o.saved}, o.files...), statusOf(os.Stdout)); err != nil {
		return err
	}
	filter, err := openFilter(o)
	if err != nil {
		return err
	}
	p := newPrinter(o)
	var held []bool
	err = readBatches(o, saved.OpenPromptly, func(batch *records.Batch) error {
		held = slices.Grow(held[:0], len(batch.Keys))[:len(batch.Keys)]
		filter.MayContainBatch(prob.Strings(batch.Keys), held)
		if err := filter.Err(); err != nil {
			return fmt.Errorf("%s: %w", o.saved, err)
		}
		return p.print(batch, 0, held, !o.invert)
	})
	if err == nil && p.printed() == 0 {
		return nothingPrinted
	}
	return err
}

func openFilter(o *options) (*prob.Filter, error) {
	in, err := saved.Open(o.saved)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	var file *saved.File
	if o.mapped || o.trusted {
		file, err = in.Map(o.trusted)
	} else {
		file, err = in.Load()
	}
	if err != nil {
		return nil, err
	}
	if file.Filter == nil {
		return nil, fmt.Errorf("%s: this is a %s, but check needs a filter from xtc-prob build", file.Name, file.Kind())
	}
	if !o.trusted { // which must not read the whole filter
		if err := refuseSpoiled(file.Filter.Info(), file.Name); err != nil {
			complain("warning: %v", err)
		}
	}
	return file.Filter, nil
}
