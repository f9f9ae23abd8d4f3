package main

import (
	"errors"
	"fmt"
	"time"

	"golang.org/x/sys/unix"

	"xtcprob/cmd/xtc-prob/internal/saved"
	"xtcprob/prob"
)

// runWithFile is uniq with a saved or live filter as its state.
func (u *uniq) runWithFile(o *options, wanted prob.FilterOptions) error {
	file, err := saved.OpenDestination(o.state, false)
	if errors.Is(err, unix.EISDIR) {
		return fmt.Errorf("%s: this is a folder, which is a state only with --window", o.state)
	} else if err != nil {
		return err
	}
	defer file.Close()
	filter, err := claimFilter(file, wanted)
	if err != nil {
		return err
	}
	info := filter.Info()
	if err := refuseUnfit(o, info); err != nil {
		return err
	}
	if !info.Grow && info.Capacity <= u.limit {
		u.limit, u.remedy = info.Capacity, o.state+" is full, so start a new one without -n"
	}
	seen := thisRun{filter, fewestLines(info)}
	s := &state{uniq: u, kept: &savedFilter{seen, file}, interval: timeBetweenSaves, mustSave: file.Old == nil}
	if file.IsLive() {
		s.kept, s.interval = newLiveFilter(seen, s.save), timeBetweenLiveSaves
	}
	return u.run(o, s.kept, info.FilterOptions, func() error { return s.follow(o, file.Turn) })
}

func claimFilter(file *saved.Destination, wanted prob.FilterOptions) (*prob.Filter, error) {
	if file.IsLive() {
		if err := file.ClaimLive(sayWaiting(file.Path)); err != nil {
			return nil, err
		}
		return stateFilter(file.Share())
	}
	if err := file.Claim(sayWaiting(file.Path), true); err != nil {
		return nil, err
	}
	if file.Old != nil {
		return stateFilter(file.Old.Load())
	}
	filter, err := newFilter(wanted)
	if err != nil {
		return nil, err
	}
	return filter, file.TryRoom(leastSize(wanted))
}

func stateFilter(file *saved.File, err error) (*prob.Filter, error) {
	if err != nil {
		return nil, err
	}
	if file.Filter == nil {
		return nil, fmt.Errorf("%s: this is a %s, but --state needs a filter", file.Name, file.Kind())
	}
	return file.Filter, nil
}

func refuseUnfit(o *options, info prob.FilterInfo) error {
	switch {
	case info.Layout == prob.Fingerprints && info.RateNow > 1e-6:
		return fmt.Errorf("%s: its program ran out of memory, so it takes new lines for repeats: start a new one", o.state)
	case o.given("seed") && o.seed != info.Seed:
		return fmt.Errorf("%s: its seed is %d, and cannot change: leave out --seed", o.state, info.Seed)
	case o.given("rate") && (o.rate != info.Rate || info.Layout == prob.Fingerprints):
		return fmt.Errorf("%s: it was not made with this rate, and cannot change: leave out -r", o.state)
	}
	return refuseSpoiled(info, o.state)
}

// A savedFilter is a private copy, which replaces its file.
type savedFilter struct {
	thisRun
	file *saved.Destination
}

func (f *savedFilter) save() error {
	return f.file.Save(&saved.File{Filter: f.filter})
}

const (
	// Other programs wait to see the lines, and a save costs little.
	timeBetweenLiveSaves = time.Second
	mostPendingBytes     = 32 << 20
)

// A liveFilter is one that programs share. To add a key is to save it, so keys wait for their reader.
type liveFilter struct {
	thisRun
	pending   newcomers
	saveState func() error
}

func newLiveFilter(seen thisRun, saveState func() error) *liveFilter {
	return &liveFilter{seen, newcomers{copies: stdout.hasReader()}, saveState}
}

func (f *liveFilter) printNew(keys []string, repeated []bool, print func(uint64) error) error {
	f.filter.MayContainBatch(prob.Strings(keys), repeated)
	if err := f.filter.Err(); err != nil {
		return err
	}
	held := f.held + uint64(len(f.pending.keys))
	f.pending.find(keys, repeated)
	switch err := print(held); {
	case err != nil:
		return err
	case !f.pending.copies:
		return f.save()
	case f.pending.bytes > mostPendingBytes:
		return f.saveState()
	}
	return nil
}

func (f *liveFilter) save() error {
	defer f.pending.reset()
	f.held += uint64(len(f.pending.keys))
	return f.filter.AddBatch(prob.Strings(f.pending.keys))
}
