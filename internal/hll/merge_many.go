package hll

import "xtcprob/internal/errs"

const (
	// minStripe is the fewest registers that a thread writes: a page, which no other then writes.
	minStripe = 4096
	// minWork is the fewest registers, over all sources, that are worth a thread. Merging them takes
	// about twice as long as starting one.
	minWork = 2 << 20
)

// A Merger adds many sketches to one, all or none. Between Begin and Finish, MergeStripe must run
// once for each stripe, on any thread.
type Merger struct {
	target  *Sketch
	work    *Sketch // the target, or a stand-in while the target could still fail to grow
	sources []*Sketch
	// Stripes is the number of parts that the work is in: none if there is nothing to divide.
	Stripes int
}

// Begin checks every source, and splits the registers among at most that many threads.
func (m *Merger) Begin(target *Sketch, sources []*Sketch, threads int) errs.Code {
	m.target, m.work, m.sources, m.Stripes = target, target, sources, 0
	result, work := errs.OK, uint64(0)
	for _, src := range sources {
		if code := target.checkSource(src); code == errs.Invalid {
			return code
		} else if code != errs.OK {
			result = code
		}
		if m.goesByStripes(src) {
			work += 1 << target.precision()
			m.Stripes = max(1, min(threads, 1<<target.precision()/minStripe, int(work/minWork)))
		}
	}
	switch {
	case result != errs.OK || target.form != hasTokens:
	case m.Stripes > 0:
		if !target.makeRegisters() {
			return errs.NoMemory
		}
	case target.sparse():
		m.work, result = New(target.Options())
	}
	return result
}

// goesByStripes says whether src is all registers, which cannot change meanwhile.
func (m *Merger) goesByStripes(src *Sketch) bool { return src != m.target && src.form == hasRegisters }

// MergeStripe merges one stretch of the registers of every source that allows it.
func (m *Merger) MergeStripe(stripe int) {
	pages := max(1, 1<<m.work.precision()/minStripe)
	from := pages * stripe / m.Stripes * minStripe
	to := min(pages*(stripe+1)/m.Stripes*minStripe, 1<<m.work.precision())
	for _, src := range m.sources {
		if m.goesByStripes(src) {
			m.work.mergeRegisters(from, src.ownRegisters()[from:to], src.precision())
		}
	}
}

// Finish merges what the stripes left.
func (m *Merger) Finish() errs.Code {
	if m.Stripes > 0 {
		m.work.finishRegisters()
	}
	ok := true
	for _, src := range m.sources {
		if m.goesByStripes(src) {
			m.work.countAdditions(src.additions)
		} else if src != m.target {
			ok = ok && m.work.absorb(src, merging)
		}
	}
	if m.work != m.target {
		ok = ok && m.target.absorb(m.work, merging)
		m.work.Free()
	}
	if !ok {
		return errs.NoMemory
	}
	return errs.OK
}
