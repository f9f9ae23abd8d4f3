package main

import (
	"errors"
	"fmt"
	"slices"

	"xtcprob/cmd/xtc-prob/internal/core"
	"xtcprob/cmd/xtc-prob/internal/records"
	"xtcprob/cmd/xtc-prob/internal/saved"
)

func runCheck(o *options) error {
	path := o.files[0]
	if o.files = o.files[1:]; path == "-" && slices.Contains(orStandardInput(o.files), "-") {
		return errors.New("standard input cannot hold both the filter and the lines")
	}
	filter, err := openFilter(o, path)
	if err != nil {
		return err
	}
	p, err := newPrinter(o)
	if err != nil {
		return err
	}
	wanted, held := byte(1), []byte(nil)
	if o.invert {
		wanted = 0
	}
	err = readRecords(o, p, func(batch *records.Batch) error {
		held = slices.Grow(held[:0], len(batch.Keys))[:len(batch.Keys)]
		filter.Test(batch.Keys, held)
		return p.print(batch.Records, held, wanted)
	})
	if err == nil && p.printed == 0 {
		return nothingPrinted
	}
	return err
}

func openFilter(o *options, path string) (_ *core.Filter, err error) {
	var file *saved.File
	if o.mapped || o.trusted {
		file, err = saved.Map(path, o.trusted)
	} else {
		file, err = saved.Load(path)
	}
	if err != nil {
		return nil, err
	}
	if file.Filter == nil {
		return nil, fmt.Errorf("%s: this is a %s, but check needs a filter from xtc-prob build", file.Name, file.Kind())
	}
	return file.Filter, refuseAsStandardOutput([]string{path})
}
