package main

import (
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"xtcprob/cmd/xtc-prob/internal/core"
)

// periodsPerWindow sets how late a line may be forgotten: by up to one period, a quarter of the window.
const periodsPerWindow = 4

// A window is the history that forgets. It has a filter for each period in which a line was printed,
// and drops that filter a whole window after the period's end.
type window struct {
	period    time.Duration
	options   core.FilterOptions
	now       func() time.Duration
	periods   []period // the oldest first
	newcomers newcomers
	held      []byte
}

type period struct {
	number int64
	filter *core.Filter
	lines  uint64
}

func newWindow(length time.Duration, wanted core.FilterOptions) (*window, error) {
	wanted.Rate /= periodsPerWindow + 1 // A line is looked up in so many filters.
	w := &window{period: (length-1)/periodsPerWindow + 1, options: wanted, now: timeSinceBoot}
	return w, w.remember(nil) // Options that cannot be met fail before any line is printed.
}

// timeSinceBoot, unlike Go's own clock, runs on while the machine sleeps.
func timeSinceBoot() time.Duration {
	var now unix.Timespec
	unix.ClockGettime(unix.CLOCK_BOOTTIME, &now)
	return time.Duration(now.Nano())
}

// forget returns the number of the current period.
func (w *window) forget() int64 {
	current := int64(w.now() / w.period)
	for len(w.periods) > 0 && w.periods[0].number < current-periodsPerWindow {
		w.periods[0].filter.Free()
		w.periods = slices.Delete(w.periods, 0, 1)
	}
	return current
}

func (w *window) printNew(keys []string, repeated []byte, print func(uint64) error) error {
	w.forget()
	clear(repeated)
	w.held = slices.Grow(w.held[:0], len(keys))[:len(keys)]
	lines := uint64(0)
	for _, p := range w.periods {
		p.filter.Test(keys, w.held)
		for i, held := range w.held {
			repeated[i] |= held
		}
		lines += p.lines
	}
	w.newcomers.reset()
	w.newcomers.find(keys, repeated)
	if err := print(lines); err != nil || len(w.newcomers.keys) == 0 {
		return err
	}
	// The window starts only now, since a slow reader may have held up the printing.
	return w.remember(w.newcomers.keys)
}

func (w *window) remember(keys []string) error {
	if current := w.forget(); len(w.periods) == 0 || w.periods[len(w.periods)-1].number != current {
		filter, err := newFilter(w.options)
		if err != nil {
			return err
		}
		w.periods = append(w.periods, period{number: current, filter: filter})
	}
	newest := &w.periods[len(w.periods)-1]
	newest.lines += uint64(len(keys))
	return newest.filter.Add(keys)
}

func (w *window) survey() (all survey) {
	for _, p := range w.periods {
		one := surveyOf(p.filter)
		all = survey{all.lines + p.lines, all.bytes + one.bytes, all.rate + one.rate*(1-all.rate)}
	}
	return all
}
