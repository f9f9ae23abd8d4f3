package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"xtcprob/cmd/xtc-prob/internal/core"
	"xtcprob/cmd/xtc-prob/internal/saved"
)

const (
	// A stream is saved this often, unless saving would then take over a twentieth of the time.
	timeBetweenSaves = 5 * time.Second
	restPerSave      = 20
	// timeForReader is how long a signal waits for the reader to take what has been printed.
	timeForReader = 2 * time.Second
)

// A state is the history that a file keeps between runs. Its filter gets a key only after the line
// has been written out, so it is safe to save at any moment.
type state struct {
	file      *saved.Destination // nil for a live file, which needs no saving
	printing  chan struct{}      // full while a batch is on its way from the test to the filter
	overdue   chan struct{}      // closed when a signal has waited long enough
	newcomers newcomers
	lines     uint64

	mutex   sync.Mutex // guards the rest
	filter  *core.Filter
	unsaved bool
}

func (u *uniq) runWithState(o *options, wanted core.FilterOptions) (err error) {
	s := &state{printing: make(chan struct{}, 1), overdue: make(chan struct{})}
	if !saved.IsLive(o.state) {
		if s.file, err = saved.NewDestination(o.state, false); err != nil {
			return err
		}
		if err := s.file.Lock(s.saveAtSignal); err != nil {
			return err
		}
		defer s.file.Unlock()
	}
	defer s.close()
	if err := s.open(o.state, wanted); err != nil {
		return err
	}
	info := s.filter.Info()
	if err := refuseUnfit(o, info); err != nil {
		return err
	}
	u.history, s.lines = s, info.Keys
	if !info.Grows && info.Capacity <= u.limit {
		u.limit, u.remedy = info.Capacity, o.state+" is full, so start a new one without -n"
	}
	if slices.ContainsFunc(orStandardInput(o.files), isStream) {
		go s.saveNowAndThen()
	}
	if err := u.run(o, info.FilterOptions); err != nil {
		return err
	}
	return s.save()
}

func (s *state) open(path string, wanted core.FilterOptions) (err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	// An empty file, as from mktemp or touch, is a state that has yet to be made.
	if status, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && status.Size() == 0 {
		s.filter, err = newFilter(wanted)
		s.unsaved = err == nil
		return err
	}
	load := saved.Load
	if s.file == nil {
		load = saved.Share
	}
	old, err := load(path)
	if err != nil {
		return err
	}
	if s.filter = old.Filter; s.filter == nil {
		return fmt.Errorf("%s: this is a %s, but --state needs a filter", path, old.Kind())
	}
	return nil
}

func refuseUnfit(o *options, info core.FilterInfo) error {
	switch {
	case info.Layout == core.Fingerprints && info.RateNow > 1e-6:
		return fmt.Errorf("%s: its program ran out of memory, so it takes new lines for repeats: start a new one", o.state)
	case o.given("seed") && o.seed != info.Seed:
		return fmt.Errorf("%s: its seed is %d, and cannot change: leave out --seed", o.state, info.Seed)
	case o.given("rate") && (o.rate != info.Rate || info.Layout == core.Fingerprints):
		return fmt.Errorf("%s: it was not made with this rate, and cannot change: leave out -r", o.state)
	}
	return nil
}

// close keeps a later signal or timer from saving what a failed run has left. It leaves the ending to
// a signal that came earlier.
func (s *state) close() {
	s.printing <- struct{}{}
	defer func() { <-s.printing }()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.unsaved = false
}

func (s *state) survey() survey {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return surveyOf(s.filter)
}

func (s *state) printNew(keys []string, repeated []byte, print func(uint64) error) error {
	s.printing <- struct{}{}
	defer func() { <-s.printing }()
	s.mutex.Lock()
	s.filter.Test(keys, repeated)
	s.mutex.Unlock()
	s.newcomers.find(keys, repeated)
	if err := print(s.lines); err != nil || len(s.newcomers.keys) == 0 {
		return err
	}
	if s.file == nil { // In a live file, to add is to save.
		if err := stdout.awaitReader(nil); err != nil {
			return err
		}
	}
	s.lines += uint64(len(s.newcomers.keys))
	s.mutex.Lock()
	defer s.mutex.Unlock()
	err := s.filter.Add(s.newcomers.keys)
	s.unsaved = err == nil // A filter that could not grow would take new lines for repeats.
	return err
}

func (s *state) save() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.unsaved || s.file == nil {
		return nil
	}
	if err := cmp.Or(stdout.awaitReader(s.overdue), stdout.awaitDisk()); err != nil {
		return err
	}
	err := s.file.Save(s.filter)
	s.unsaved = err != nil
	return err
}

func (s *state) saveOrWarn() {
	if err := s.save(); err != nil {
		complain("warning: the state was not saved: %v", err)
	}
}

func (s *state) saveNowAndThen() {
	for took := time.Duration(0); ; {
		time.Sleep(max(timeBetweenSaves, restPerSave*took))
		start := time.Now()
		s.saveOrWarn()
		took = time.Since(start)
	}
}

// saveAtSignal stops the printing for good.
func (s *state) saveAtSignal() {
	time.AfterFunc(timeForReader, func() { close(s.overdue) })
	select {
	case s.printing <- struct{}{}:
	case <-s.overdue:
	}
	s.saveOrWarn()
}
