package main

import (
	"errors"
	"slices"
	"time"

	"xtcprob/cmd/xtc-prob/internal/saved"
)

const (
	// A stream is saved this often, unless saving would then take over a twentieth of the time.
	timeBetweenSaves = 5 * time.Second
	restPerSave      = 20
	// timeForReader is how long a signal waits for the reader to take what has been printed.
	timeForReader = 2 * time.Second
)

var errStalled = errors.New("standard output: its reader has yet to take the last lines")

// A keptHistory outlasts the run.
type keptHistory interface {
	history
	// save records the lines printed so far, which must have reached their reader.
	save() error
}

// A state is a run of uniq --state. One goroutine prints and saves, so a save falls between two
// batches, when every line of the history has been written. After an error nothing is saved.
type state struct {
	*uniq
	kept        keptHistory
	interval    time.Duration // between the saves of a stream
	mustSave    bool          // even if no line is printed
	savedLines  uint64        // of those that this run printed
	interrupted <-chan struct{}
	overdue     <-chan time.Time // nil until a signal has come
}

// follow reads the inputs to their end or to a signal, and saves.
func (s *state) follow(o *options, turn *saved.Turn) error {
	s.interrupted, s.printer.out = turn.DeferSignals(), s
	var due <-chan time.Time
	if slices.ContainsFunc(o.files, isStream) {
		due = time.After(s.interval)
	}
	for input := startReading(o, saved.OpenPromptly); s.overdue == nil; {
		select {
		case batch, more := <-input.full:
			if !more {
				return s.finish(input.outcome())
			}
			if err := input.pass(batch, s.take); err != nil {
				return s.finish(err)
			}
		case <-due:
			start := time.Now()
			if err := s.awaitDelivery(); err != nil { // A disk reports lost lines only once.
				return s.finish(err)
			} else if err := s.saveDelivered(); err != nil {
				warnNotSaved(err) // The next save may succeed.
			}
			due = time.After(max(s.interval, restPerSave*time.Since(start)))
		case <-s.interrupted:
			s.noteSignal()
		}
	}
	return s.finish(nil)
}

func (s *state) noteSignal() { s.interrupted, s.overdue = nil, time.After(timeForReader) }

// finish saves, unless the run has failed.
func (s *state) finish(err error) error {
	if err == nil {
		err = s.save()
	}
	if err != nil && s.overdue != nil { // The signal will end the command before main can report it.
		warnNotSaved(err)
	}
	return err
}

func warnNotSaved(cause error) { complain("warning: the state was not saved: %v", cause) }

func (s *state) save() error {
	if err := s.awaitDelivery(); err != nil {
		return err
	}
	return s.saveDelivered()
}

func (s *state) saveDelivered() error {
	if s.printer.keyed == s.savedLines && !s.mustSave {
		return nil
	}
	if err := s.kept.save(); err != nil {
		return err
	}
	s.savedLines, s.mustSave = s.printer.keyed, false
	return nil
}

func (s *state) awaitDelivery() error {
	if s.printer.keyed == s.savedLines {
		return nil
	} else if !stdout.hasReader() {
		return stdout.awaitDisk()
	}
	if err := s.await(stdout.awaitEmpty); err != nil {
		return err
	}
	return stdout.awaitLeaving()
}

// Write is that of standard output, but a signal limits the wait for a reader.
func (s *state) Write(data []byte) (int, error) {
	if stdout.isFile() {
		return stdout.Write(data)
	}
	return len(data), s.await(func() error {
		_, err := stdout.Write(data)
		return err
	})
}

// await runs a step that the reader of standard output can hold up for ever.
func (s *state) await(step func() error) error {
	done := make(chan error, 1)
	go func() { done <- step() }()
	for {
		select {
		case err := <-done:
			return err
		case <-s.interrupted:
			s.noteSignal()
		case <-s.overdue:
			return errStalled
		}
	}
}
