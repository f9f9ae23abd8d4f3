package main

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"xtcprob/cmd/xtc-prob/internal/core"
	"xtcprob/cmd/xtc-prob/internal/records"
)

// A history is the lines that uniq has printed: in this run, in a state file, or in a window of time.
type history interface {
	// printNew sets repeated[i] to 1 if keys[i] is a repeat and else to 0, calls print, and remembers
	// the new keys. It tells print how many lines it held before.
	printNew(keys []string, repeated []byte, print func(held uint64) error) error
	// survey reads the whole history.
	survey() survey
}

type survey struct {
	lines, bytes uint64
	rate         float64 // of false positives, now
}

func surveyOf(filter *core.Filter) survey {
	info := filter.Info()
	return survey{info.Keys, info.Bytes, info.RateNow}
}

// thisRun is the history that lasts as long as the command.
type thisRun struct {
	filter *core.Filter
	held   uint64
}

func (h *thisRun) survey() survey { return surveyOf(h.filter) }

func (h *thisRun) printNew(keys []string, repeated []byte, print func(uint64) error) error {
	repeats, err := h.filter.TestAndAdd(keys, repeated)
	if err != nil {
		return err
	}
	before := h.held
	h.held += uint64(len(keys) - repeats)
	return print(before)
}

// newcomers serves the histories that must not add a key until it has been printed.
type newcomers struct {
	keys []string
	set  map[string]struct{}
}

// find collects the keys that are not marked as repeated, and marks those that repeat each other.
func (n *newcomers) find(keys []string, repeated []byte) {
	if n.set == nil {
		n.set = map[string]struct{}{}
	}
	n.keys = n.keys[:0]
	for i, key := range keys {
		if repeated[i] != 0 {
			continue
		}
		if n.set[key] = struct{}{}; len(n.set) > len(n.keys) {
			n.keys = append(n.keys, key)
		} else {
			repeated[i] = 1
		}
	}
	clear(n.set)
}

func uniqOptions(o *options) core.FilterOptions {
	const (
		// Each stage of a growing filter costs a lookup, so the first is large enough for most inputs.
		firstLines = 1_000_000
		// Below this rate, the blocked layout takes over twice the memory of the classic one.
		strictestBlockedRate = 1e-7
	)
	if o.rate == 0 {
		return fingerprintOptions(o)
	}
	wanted := bloomOptions(o, firstLines, o.rate)
	if wanted.Rate >= strictestBlockedRate {
		wanted.Layout = core.Blocked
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
	repeated []byte
}

func runUniq(o *options) error {
	p, err := newPrinter(o)
	if err != nil {
		return err
	}
	u := &uniq{printer: p, limit: math.MaxUint64, remedy: "raise -n, or leave it out so that the filter grows"}
	if o.lines > 0 {
		u.limit = o.lines
	}
	wanted := uniqOptions(o)
	switch {
	case o.state != "":
		return u.runWithState(o, wanted)
	case o.window > 0:
		u.history, err = newWindow(o.window, wanted)
	default:
		seen := &thisRun{}
		seen.filter, err = newFilter(wanted)
		u.history = seen
	}
	if err != nil {
		return err
	}
	return u.run(o, wanted)
}

func (u *uniq) run(o *options, filter core.FilterOptions) error {
	if filter.Layout != core.Fingerprints {
		u.losses = watchLosses(u.history, filter)
	}
	err := readRecords(o, u.printer, u.take)
	if errors.Is(err, core.ErrNoMemory) {
		return fmt.Errorf("%w after %d distinct lines: the filter could not grow", err, u.printer.printed)
	}
	if u.losses != nil && (err == nil || u.read > 0) {
		u.losses.report(u.printer.printed)
	}
	if err == nil && o.stats {
		fmt.Fprintf(os.Stderr, "read %d lines, kept %d, in %d bytes\n", u.read, u.printer.printed, u.history.survey().bytes)
	}
	return err
}

func (u *uniq) take(batch *records.Batch) error {
	u.read += uint64(len(batch.Keys))
	for keys, lines := batch.Keys, batch.Records; len(keys) > 0; {
		n := len(keys)
		if u.losses != nil {
			n = u.losses.linesBeforeSurvey(u.printer.printed, n)
		}
		if err := u.printNew(keys[:n], lines[:n]); err != nil {
			return err
		}
		keys, lines = keys[n:], lines[n:]
	}
	return nil
}

func (u *uniq) printNew(keys, lines []string) error {
	u.repeated = slices.Grow(u.repeated[:0], len(keys))[:len(keys)]
	return u.history.printNew(keys, u.repeated, func(held uint64) error {
		fitting := rowsThatFit(u.repeated, u.limit-min(held, u.limit))
		err := u.printer.print(lines[:fitting], u.repeated, 0)
		if err == nil && fitting < len(lines) {
			return fmt.Errorf("stopped, since there are more than %d distinct lines: %s", u.limit, u.remedy)
		}
		return err
	})
}

// rowsThatFit is the number of rows that come before the first new one for which there is no room.
func rowsThatFit(repeated []byte, room uint64) int {
	if uint64(bytes.Count(repeated, []byte{0})) <= room {
		return len(repeated)
	}
	row := -1
	for range room + 1 {
		row += 1 + bytes.IndexByte(repeated[row+1:], 0)
	}
	return row
}
