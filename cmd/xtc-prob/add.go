package main

import (
	"errors"
	"fmt"

	"xtcprob/cmd/xtc-prob/internal/core"
	"xtcprob/cmd/xtc-prob/internal/saved"
)

func runAdd(o *options) error {
	path := o.files[0]
	if o.files = o.files[1:]; path == "-" {
		return errors.New("add needs the name of a saved file, since it changes that file")
	}
	if saved.IsLive(path) {
		live, err := saved.Share(path)
		if err != nil {
			return err
		}
		return addLines(o, live.Stored, path)
	}
	file, err := saved.NewDestination(path, false)
	if err != nil {
		return err
	}
	if err := file.Lock(nil); err != nil {
		return err
	}
	defer file.Unlock()
	old, err := saved.Load(path)
	if err != nil {
		return err
	}
	if old.Table != nil {
		return fmt.Errorf("%s: this is a table: add to it with xtc-prob count --by FIELDS -o TABLE TABLE FILE", path)
	}
	if err := addLines(o, old.Stored, path); err != nil {
		return err
	}
	if old.Sketch != nil {
		return file.Save(sketchContents(old.Sketch, saved.IsPacked(path)))
	}
	return file.Save(old.Filter)
}

func addLines(o *options, to core.Stored, name string) error {
	if to.Sketch != nil {
		_, err := readKeys(o, to.Sketch.Add)
		return err
	}
	_, err := readKeys(o, addingTo(to.Filter))
	if err == nil {
		warnIfOverfull(to.Filter, name)
	}
	return err
}
