package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"xtcprob/cmd/xtc-prob/internal/saved"
	"xtcprob/prob"
)

// A folder is a window that has a saved filter for each period. A file's name holds the times of its
// first and last lines, so it means the same under any window.
type folder struct {
	*window
	prefix string // of its files' paths
	turn   *saved.Turn
	files  map[*period]periodFile
}

type periodFile struct {
	name  string
	lines uint64 // that the period had when it was read or saved
}

const (
	periodPrefix, periodSuffix = "seen-", ".filter"
	periodTime                 = "20060102T150405.000000Z"
)

func timeOfDay() time.Duration { return time.Duration(time.Now().UnixMicro()) * time.Microsecond }

func (p *period) name() string {
	text := func(t time.Duration) string { return time.Unix(0, int64(t)).UTC().Format(periodTime) }
	return periodPrefix + text(p.first) + "-" + text(p.last) + periodSuffix
}

// periodNamed is nil unless a period has exactly that name.
func periodNamed(name string) *period {
	parse := func(text string) time.Duration {
		t, _ := time.Parse(periodTime, text)
		return time.Duration(t.UnixNano())
	}
	first, last, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(name, periodPrefix), periodSuffix), "-")
	if p := (&period{first: parse(first), last: parse(last)}); p.name() == name {
		return p
	}
	return nil
}

// runWithFolder is uniq with both a state and a window.
func (u *uniq) runWithFolder(o *options, wanted prob.FilterOptions) error {
	f, err := openFolder(o.state, newWindow(o.window, wanted, timeOfDay))
	if err != nil {
		return err
	}
	defer f.turn.End()
	for _, p := range f.periods { // An earlier run's Bloom filter can lose lines of this one.
		if wanted.Layout == prob.Fingerprints && p.isClosed {
			wanted = p.filter.Info().FilterOptions
		}
	}
	s := &state{uniq: u, kept: f, interval: timeBetweenSaves, mustSave: true}
	return u.run(o, f, wanted, func() error { return s.follow(o, f.turn) })
}

// openFolder waits for its turn, which the caller must end.
func openFolder(path string, w *window) (_ *folder, err error) {
	if err := unix.Mkdir(path, 0o777); err != nil && err != unix.EEXIST {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f := &folder{window: w, prefix: strings.TrimSuffix(path, "/") + "/", files: map[*period]periodFile{}}
	f.turn, err = saved.TakeTurn(f.prefix+periodPrefix, sayWaiting(path))
	if errors.Is(err, unix.ENOTDIR) {
		return nil, fmt.Errorf("%s: this is a file, but with --window the state is a folder: name a new one", path)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := f.load(); err != nil {
		f.turn.End()
		return nil, err
	}
	return f, nil
}

func (f *folder) load() error {
	entries, err := os.ReadDir(f.prefix)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if p := periodNamed(entry.Name()); p != nil && entry.Type().IsRegular() {
			f.periods, f.files[p] = append(f.periods, p), periodFile{name: entry.Name()}
		}
	}
	f.forget()
	for _, p := range f.periods {
		if err := f.loadPeriod(p, f.files[p].name); err != nil {
			return err
		}
	}
	if err := f.begin(); err != nil {
		return err
	}
	if err := f.turn.TryRoom(leastSize(f.options)); err != nil {
		return fmt.Errorf("%s: %w", f.prefix, err)
	}
	return nil
}

func (f *folder) loadPeriod(p *period, name string) (err error) {
	path := f.prefix + name
	if p.filter, err = stateFilter(saved.Load(path)); err != nil {
		return err
	}
	info, wanted := p.filter.Info(), f.options
	wanted.Hash = info.Hash
	if wanted.Grow { // Its capacity says only where it began.
		wanted.Capacity = info.Capacity
	}
	if wanted.Layout == prob.Fingerprints {
		wanted.Rate = info.Rate
	}
	p.isClosed = info.FilterOptions != wanted || !saved.MayReplace(path)
	p.lines = fewestLines(info)
	f.files[p] = periodFile{name, p.lines}
	return refuseSpoiled(info, path)
}

// save may be killed after any step. Some lines are then printed again, and none is hidden for longer
// than it would have been.
func (f *folder) save() error {
	for p, file := range f.files {
		if !slices.Contains(f.periods, p) {
			f.remove(file.name)
			delete(f.files, p)
		}
	}
	for _, p := range f.periods {
		if err := f.savePeriod(p); err != nil {
			return err
		}
	}
	return nil
}

// remove leaves a file that only has the name of a period. One that stays does no harm.
func (f *folder) remove(name string) {
	in, err := saved.Open(f.prefix + name)
	if err == nil {
		defer in.Close()
		if in.Kind == saved.Filter {
			err = os.Remove(in.Name)
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		complain("warning: a forgotten period was not removed: %v", err)
	}
}

func (f *folder) savePeriod(p *period) error {
	old, name := f.files[p], p.name()
	if old.name != "" && old.name != name {
		if err := os.Rename(f.prefix+old.name, f.prefix+name); err != nil && !os.IsNotExist(err) {
			return err
		}
		f.files[p] = periodFile{name, old.lines}
	}
	if p.lines == old.lines {
		return nil
	}
	err := f.turn.Save(f.prefix+name, p.filter, false)
	if err == nil {
		f.files[p] = periodFile{name, p.lines}
	}
	return err
}
