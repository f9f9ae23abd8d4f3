package main

import (
	"fmt"
	"io"
	"slices"

	"xtcprob/cmd/xtc-prob/internal/records"
	"xtcprob/cmd/xtc-prob/internal/saved"
	"xtcprob/cmd/xtc-prob/internal/table"
)

const (
	// batchesInFlight lets reading run ahead of the work on the keys, on another CPU.
	batchesInFlight = 4
	hugeBatch       = 4 << 20
)

// An opener is saved.Open, or saved.OpenPromptly for a command that must not hold back a stream.
type opener func(path string) (*saved.Input, error)

// A reading is the batches of the input files, in order. If the command ends early, it ends with it.
type reading struct {
	parser      *records.Parser
	empty, full chan *records.Batch
	err         error // is set before full is closed
}

func startReading(o *options, open opener) *reading {
	r := &reading{parser: o.parser}
	r.empty, r.full = make(chan *records.Batch, batchesInFlight), make(chan *records.Batch, batchesInFlight)
	for range batchesInFlight {
		r.empty <- new(records.Batch)
	}
	go func() {
		defer close(r.full)
		for i := 0; i < len(o.files) && r.err == nil; i++ {
			r.err = r.fillFrom(open, o.files[i])
		}
	}()
	return r
}

func (r *reading) fillFrom(open opener, path string) error {
	in, err := open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	if in.Kind == saved.Table {
		return fmt.Errorf("%s: %w", in.Name, table.ErrNotText)
	} else if in.Kind != saved.Text {
		return fmt.Errorf("%s: this is a saved filter or sketch, not text: see xtc-prob info", in.Name)
	}
	for reader := r.parser.Reader(in.Input); ; {
		batch := <-r.empty
		if err := reader.Next(batch); err == io.EOF {
			r.empty <- batch
			return nil
		} else if err != nil {
			return err
		}
		isHuge := batch.Bytes > hugeBatch
		r.full <- batch
		if isHuge {
			r.refillLastFirst()
		}
	}
}

// refillLastFirst waits for every batch, so that only one at a time holds a huge line.
func (r *reading) refillLastFirst() {
	var all [batchesInFlight]*records.Batch
	for i := range all {
		all[i] = <-r.empty
	}
	for _, batch := range slices.Backward(all[:]) {
		r.empty <- batch
	}
}

// pass handles a batch that came from full, and gives it back.
func (r *reading) pass(batch *records.Batch, handle func(*records.Batch) error) error {
	noteProgress(batch.Bytes, len(batch.Keys))
	err := handle(batch)
	r.empty <- batch
	return err
}

// outcome follows the last batch.
func (r *reading) outcome() error {
	if r.err != nil {
		return r.err
	}
	return reportSkipped(r.parser)
}

func readBatches(o *options, open opener, handle func(*records.Batch) error) error {
	r := startReading(o, open)
	for batch := range r.full {
		if err := r.pass(batch, handle); err != nil {
			return err
		}
	}
	return r.outcome()
}

// readKeys returns the number of keys.
func readKeys(o *options, open opener, handle func(keys []string) error) (read uint64, err error) {
	err = readBatches(o, open, func(batch *records.Batch) error {
		read += uint64(len(batch.Keys))
		return handle(batch.Keys)
	})
	return read, err
}

func reportSkipped(parser *records.Parser) error {
	warning, err := parser.Skipped()
	if warning != "" {
		complain("warning: %s", warning)
	}
	return err
}
