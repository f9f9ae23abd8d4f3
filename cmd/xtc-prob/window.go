package main

import (
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"xtcprob/prob"
)

// periodsPerWindow sets how late a line may be forgotten: by up to one period, a quarter of the window.
const periodsPerWindow = 4

// A window is the history that forgets. It has a filter for each period in which lines were printed,
// and drops that filter a whole window after the last of them.
type window struct {
	length    time.Duration
	options   prob.FilterOptions
	now       func() time.Duration
	periods   []*period // the oldest first
	newcomers newcomers
	held      []bool
}

type period struct {
	first, last time.Duration // when its lines were printed
	filter      *prob.Filter
	lines       uint64
	isClosed    bool // to further lines
}

func newWindow(length time.Duration, wanted prob.FilterOptions, now func() time.Duration) *window {
	wanted.Rate /= periodsPerWindow + 1 // A line is looked up in so many filters.
	return &window{length: length, options: wanted, now: now}
}

// begin lets options that cannot be met fail before any line is printed.
func (w *window) begin() error { return w.remember(nil) }

// timeSinceBoot, unlike Go's own clock, runs on while the machine sleeps.
func timeSinceBoot() time.Duration {
	var now unix.Timespec
	unix.ClockGettime(unix.CLOCK_BOOTTIME, &now)
	return time.Duration(now.Nano())
}

// forget returns the time. If the clock has gone back, it takes it that none has passed since the last
// line, so that a clock that was far ahead hides no line for longer than the window.
func (w *window) forget() time.Duration {
	now, ahead := w.now(), time.Duration(0)
	for _, p := range w.periods {
		ahead = max(ahead, p.last-now)
	}
	w.periods = slices.DeleteFunc(w.periods, func(p *period) bool {
		p.first, p.last = p.first-ahead, p.last-ahead
		isOver := now-p.last >= w.length
		if isOver && p.filter != nil {
			size := p.filter.Info().Bytes
			p.filter = nil
			reclaim(int64(size))
		}
		return isOver
	})
	return now
}

func (w *window) printNew(keys []string, repeated []bool, print func(uint64) error) error {
	w.forget()
	clear(repeated)
	w.held = slices.Grow(w.held[:0], len(keys))[:len(keys)]
	lines := uint64(0)
	for _, p := range w.periods {
		p.filter.MayContainBatch(prob.Strings(keys), w.held)
		for i, held := range w.held {
			repeated[i] = repeated[i] || held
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
	now := w.forget()
	if n := len(w.periods); n == 0 || w.periods[n-1].isClosed || now-w.periods[n-1].first > w.length/periodsPerWindow {
		filter, err := newFilter(w.options)
		if err != nil {
			return err
		}
		w.periods = append(w.periods, &period{first: now, last: now, filter: filter})
	}
	newest := w.periods[len(w.periods)-1]
	if len(keys) > 0 {
		newest.last, newest.lines = now, newest.lines+uint64(len(keys))
	}
	return newest.filter.AddBatch(prob.Strings(keys))
}

func (w *window) survey() (all survey) {
	for _, p := range w.periods {
		one := surveyOf(p.filter)
		all = survey{all.lines + p.lines, all.bytes + one.bytes, all.rate + one.rate*(1-all.rate)}
	}
	return all
}
