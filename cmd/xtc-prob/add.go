package main

import (
	"errors"
	"fmt"
	"syscall"

	"xtcprob/cmd/xtc-prob/internal/saved"
	"xtcprob/prob"
)

func runAdd(o *options) error {
	if o.saved == "-" {
		return errors.New("add needs the name of a saved file, since it changes that file")
	}
	file, err := saved.OpenDestination(o.saved, o.force)
	if err != nil {
		return err
	}
	out := &output{name: o.saved, file: file, force: o.force}
	defer out.close()
	if err := findInputs(o.files, nil); err != nil {
		return err
	}
	if file.IsLive() {
		return addToLive(o, file)
	}
	if err := file.Claim(sayWaiting(o.saved), true); err != nil {
		return err
	}
	switch {
	case file.IsMissing():
		return fmt.Errorf("%s: %w", o.saved, syscall.ENOENT)
	case file.Old == nil:
		return fmt.Errorf("%s: it is empty or cannot be read", o.saved)
	case file.Old.Kind == saved.Table:
		return fmt.Errorf("%s: this is a table: add to it with xtc-prob count --by FIELDS -o TABLE TABLE FILE", o.saved)
	}
	old, err := file.Old.Load()
	if err != nil {
		return err
	}
	if err := addLines(o, saved.Open, old); err != nil {
		return err
	}
	if err := out.refuseOverfull(old.Filter); err != nil {
		return err
	}
	return out.save(old)
}

// addToLive takes no turn, since adds that run at once lose nothing.
func addToLive(o *options, file *saved.Destination) error {
	live, err := file.Share()
	if err != nil {
		return err
	}
	err = addLines(o, saved.OpenPromptly, live)
	if err == nil && live.Filter != nil {
		warnIfOverfull(live.Filter.Info(), o.saved)
	}
	return err
}

func addLines(o *options, open opener, to *saved.File) (err error) {
	if to.Sketch != nil {
		_, err = readKeys(o, open, func(keys []string) error { return to.Sketch.AddBatch(prob.Strings(keys)) })
	} else {
		_, err = readKeys(o, open, addingTo(to.Filter))
	}
	return err
}
