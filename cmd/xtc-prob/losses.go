package main

import "xtcprob/prob"

// losses estimates how many new lines a Bloom filter has mistaken for repeats. A new line is lost
// with the false-positive rate of that moment. A survey of that rate reads the whole filter, so
// surveys come at widening intervals, and the losses between them are interpolated.
type losses struct {
	history  history
	filter   prob.FilterOptions
	next     uint64  // the lines printed at which a survey is due
	printed  uint64  // at the last survey
	rate     float64 // at the last survey
	expected float64 // lines lost until then
}

func watchLosses(h history, filter prob.FilterOptions) *losses {
	l := &losses{history: h, filter: filter}
	l.update(0)
	return l
}

func lostPerLinePrinted(rate float64) float64 { return rate / (1 - min(rate, 0.999)) }

func (l *losses) update(printed uint64) {
	now := l.history.survey()
	l.expected += float64(printed-l.printed) * (lostPerLinePrinted(l.rate) + lostPerLinePrinted(now.rate)) / 2
	l.printed, l.rate = printed, now.rate
	// The rate changes fastest while the first stage fills, and little once there are several.
	interval := l.filter.Capacity / 8
	if l.filter.Grow && now.lines > l.filter.Capacity {
		interval = min(now.lines/2, 1<<62)
	}
	l.next = printed + 1 + interval
}

// linesBeforeSurvey takes a survey if one is due, and says how many of n lines may come before the
// next. A stream may never end, so it warns of the first expected loss at once.
func (l *losses) linesBeforeSurvey(printed uint64, n int) int {
	if printed >= l.next {
		warned := l.expected >= 1
		l.update(printed)
		if !warned && l.expected >= 1 {
			complain("warning: after %d distinct lines, a new line has probably been mistaken for a repeat", printed)
		}
	}
	const shortest = 64 // Fewer lines at a time would be slow.
	return int(min(uint64(n), max(l.next-printed, shortest)))
}

func (l *losses) report(printed uint64) {
	l.update(printed)
	if l.expected >= 1 {
		complain("warning: about %.0f of the distinct lines may have been lost at a rate of %g: without -r, none is",
			l.expected, l.filter.Rate)
	} else {
		complain("the expected number of lost lines is %.2g, at a rate of %g", l.expected, l.filter.Rate)
	}
}
