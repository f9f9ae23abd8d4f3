package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"xtcprob/cmd/xtc-prob/internal/records"
	"xtcprob/cmd/xtc-prob/internal/saved"
	"xtcprob/prob"
)

// A history is the lines that uniq has printed: in this run, in a state file, or in a window of time.
type history interface {
	// printNew sets repeated[i] to whether keys[i] is a repeat, calls print, and remembers
	// the new keys. It tells print how many lines it held before.
	printNew(keys []string, repeated []bool, print func(held uint64) error) error
	// survey reads the whole history.
	survey() survey
}

type survey struct {
	lines, bytes uint64
	rate         float64 // of false positives, now
}

func surveyOf(filter *prob.Filter) survey {
	info := filter.Info()
	return survey{info.Keys, info.Bytes, info.RateNow}
}

// thisRun is the history that lasts as long as the command.
type thisRun struct {
	filter *prob.Filter
	held   uint64
}

func (h *thisRun) survey() survey { return surveyOf(h.filter) }

func (h *thisRun) printNew(keys []string, repeated []bool, print func(uint64) error) error {
	repeats, err := h.filter.TestAndAddBatch(prob.Strings(keys), repeated)
	if err != nil {
		return err
	}
	before := h.held
	h.held += uint64(len(keys) - repeats)
	return print(before)
}

// newcomers serves the histories that must not add a key until it has been printed.
type newcomers struct {
	copies bool // so that the keys outlast their batch
	keys   []string
	set    map[string]struct{}
	bytes  int // that they take, roughly
}

// find collects the keys that are not marked as repeated, and marks those that it has already.
func (n *newcomers) find(keys []string, repeated []bool) {
	const bytesPerKey = 64
	if n.set == nil {
		n.set = map[string]struct{}{}
	}
	for i, key := range keys {
		if repeated[i] {
			continue
		}
		if n.copies {
			key = strings.Clone(key)
		}
		n.set[key] = struct{}{}
		if len(n.set) > len(n.keys) {
			n.keys, n.bytes = append(n.keys, key), n.bytes+len(key)+bytesPerKey
		} else {
			repeated[i] = true
		}
	}
}

func (n *newcomers) reset() {
	clear(n.set)
	n.keys, n.bytes = n.keys[:0], 0
}

func uniqOptions(o *options) prob.FilterOptions {
	const (
		// Each stage of a growing filter costs a lookup, so the first is large enough for most inputs.
		firstLines = 1_000_000
		// Below this rate, the blocked layout takes over twice the memory of the classic one.
		strictestBlockedRate = 1e-7
	)
	if o.rate == 0 {
		wanted := fingerprintOptions(o)
		if o.state == "" && !o.given("seed") {
			wanted.Seed = rand.Uint64() // Nobody can then choose lines that collide.
		}
		return wanted
	}
	wanted := bloomOptions(o, firstLines, o.rate)
	if wanted.Rate >= strictestBlockedRate {
		wanted.Layout = prob.Blocked
	}
	if !o.given("seed") {
		wanted.Seed = privateSeed
	}
	return wanted
}

type uniq struct {
	history  history
	printer  *printer
	losses   *losses // nil if the filter loses nothing
	limit    uint64  // of the lines in the history
	remedy   string  // for an input that exceeds the limit
	read     uint64
	repeated []bool
}

func runUniq(o *options) (err error) {
	if err := findInputs(o.files, statusOf(os.Stdout)); err != nil {
		return err
	}
	u := &uniq{printer: newPrinter(o), limit: math.MaxUint64, remedy: "raise -n, or leave it out so that the filter grows"}
	if o.lines > 0 {
		u.limit = o.lines
	}
	wanted := uniqOptions(o)
	var seen history
	switch {
	case o.state != "" && o.window > 0:
		return u.runWithFolder(o, wanted)
	case o.state != "":
		return u.runWithFile(o, wanted)
	case o.window > 0:
		w := newWindow(o.window, wanted, timeSinceBoot)
		seen, err = w, w.begin()
	default:
		run := &thisRun{}
		run.filter, err = newFilter(wanted)
		seen = run
	}
	if err != nil {
		return err
	}
	return u.run(o, seen, wanted, func() error { return readBatches(o, saved.OpenPromptly, u.take) })
}

// run calls read, which gives each batch to take, and reports on it.
func (u *uniq) run(o *options, seen history, filter prob.FilterOptions, read func() error) error {
	u.history = seen
	if filter.Layout != prob.Fingerprints {
		u.losses = watchLosses(seen, filter)
	}
	err := read()
	if errors.Is(err, prob.ErrNoMemory) {
		return fmt.Errorf("%w after %d distinct lines: the filter could not grow", err, u.printer.keyed)
	}
	if u.losses != nil && (err == nil || u.read > 0) {
		u.losses.report(u.printer.keyed)
	}
	if err == nil && o.stats {
		fmt.Fprintf(os.Stderr, "read %d lines, kept %d, in %d bytes\n", u.read, u.printer.printed(), seen.survey().bytes)
	}
	return err
}

func (u *uniq) take(batch *records.Batch) error {
	u.read += uint64(len(batch.Keys))
	for _, keyless := range batch.Keyless {
		if !keyless.IsDirective {
			u.read++
		}
	}
	for from := 0; ; {
		n := len(batch.Keys) - from
		if u.losses != nil {
			n = u.losses.linesBeforeSurvey(u.printer.keyed, n)
		}
		if err := u.printNew(batch, from, n); err != nil || from+n == len(batch.Keys) {
			return err
		}
		from += n
	}
}

func (u *uniq) printNew(batch *records.Batch, from, n int) error {
	u.repeated = slices.Grow(u.repeated[:0], n)[:n]
	return u.history.printNew(batch.Keys[from:][:n], u.repeated, func(held uint64) error {
		fitting := u.repeated[:rowsThatFit(u.repeated, u.limit-min(held, u.limit))]
		err := u.printer.print(batch, from, fitting, false)
		if err == nil && len(fitting) < n {
			return fmt.Errorf("stopped, since there are more than %d distinct lines: %s", u.limit, u.remedy)
		}
		return err
	})
}

// rowsThatFit is the number of rows that come before the first new one for which there is no room.
func rowsThatFit(repeated []bool, room uint64) int {
	for row := 0; room < uint64(len(repeated)-row); row++ {
		if repeated[row] {
			continue
		} else if room == 0 {
			return row
		}
		room--
	}
	return len(repeated)
}
