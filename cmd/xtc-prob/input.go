package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"xtcprob/cmd/xtc-prob/internal/core"
	"xtcprob/cmd/xtc-prob/internal/records"
)

func orStandardInput(paths []string) []string {
	if len(paths) == 0 {
		return []string{"-"}
	}
	return paths
}

func inputName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

func statInput(path string) (fs.FileInfo, error) {
	if path == "-" {
		return os.Stdin.Stat()
	}
	return os.Stat(path)
}

// isStream reports whether an input may go on for ever.
func isStream(path string) bool {
	status, err := statInput(path)
	return err == nil && !status.Mode().IsRegular()
}

const (
	// batchesInFlight lets reading run ahead of the work on the keys, on another CPU.
	batchesInFlight = 4
	hugeBatch       = 4 << 20
)

// readBatches gives handle each batch of the input files, in order.
func readBatches(o *options, handle func(*records.Batch) error) error {
	empty, full := make(chan *records.Batch, batchesInFlight), make(chan *records.Batch, batchesInFlight)
	for range batchesInFlight {
		empty <- new(records.Batch)
	}
	var readErr error
	go func() {
		defer close(full)
		for _, path := range orStandardInput(o.files) {
			if readErr = fillBatches(o.parser, path, empty, full); readErr != nil {
				return
			}
		}
	}()
	for batch := range full {
		noteProgress(batch.Bytes, len(batch.Keys))
		if err := handle(batch); err != nil {
			return err // The command is about to end, and the reader with it.
		}
		empty <- batch
	}
	if readErr != nil {
		return readErr
	}
	return reportSkipped(o.parser)
}

func fillBatches(parser *records.Parser, path string, empty, full chan *records.Batch) error {
	in, err := records.Open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	if core.IsStored(in.Head()) {
		return fmt.Errorf("%s: this is a saved filter or sketch, not text: see xtc-prob info", in.Name)
	}
	for reader := parser.Reader(in); ; {
		batch := <-empty
		if err := reader.Next(batch); err == io.EOF {
			empty <- batch
			return nil
		} else if err != nil {
			return err
		}
		isHuge := batch.Bytes > hugeBatch
		if full <- batch; isHuge {
			refillLastFirst(empty)
		}
	}
}

// refillLastFirst waits for every batch, so that only one at a time holds a huge line.
func refillLastFirst(empty chan *records.Batch) {
	var all [batchesInFlight]*records.Batch
	for i := range all {
		all[i] = <-empty
	}
	for _, batch := range slices.Backward(all[:]) {
		empty <- batch
	}
}

func reportSkipped(parser *records.Parser) error {
	warning, err := parser.Skipped()
	if warning != "" {
		complain("warning: %s", warning)
	}
	return err
}

// readKeys is readBatches for a command that prints no records. It returns the number of keys.
func readKeys(o *options, handle func(keys []string) error) (read uint64, err error) {
	err = readBatches(o, func(batch *records.Batch) error {
		read += uint64(len(batch.Keys))
		return handle(batch.Keys)
	})
	return read, err
}

// readRecords is readBatches for a command that prints records. It prints the first CSV header.
func readRecords(o *options, p *printer, handle func(*records.Batch) error) error {
	header := ""
	return readBatches(o, func(batch *records.Batch) error {
		switch {
		case batch.Header == "":
		case header == "":
			header = strings.Clone(batch.Header)
			if err := printf("%s%c", header, p.ending); err != nil {
				return err
			}
		case !strings.EqualFold(withoutSpacesOrQuotes(header), withoutSpacesOrQuotes(batch.Header)):
			complain("warning: a file has the header %.200q, so its records do not fit the one printed", batch.Header)
		}
		return handle(batch)
	})
}

var withoutSpacesOrQuotes = strings.NewReplacer(" ", "", `"`, "").Replace
