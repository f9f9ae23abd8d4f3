package main

import (
	"errors"
	"fmt"
	"math"
	"runtime/debug"

	"xtcprob/prob"
)

// privateSeed is the default of the Bloom filters that need not merge with others. Lines that a
// program has split by their unseeded hash would crowd one part of a filter with seed 0.
const privateSeed = 0x7874635f70726f62 // "xtc_prob"

const defaultRate = 0.01

// bloomOptions describe a classic filter for -n lines, or else one that starts at firstLines and grows.
func bloomOptions(o *options, firstLines uint64, rate float64) prob.FilterOptions {
	wanted := prob.FilterOptions{Layout: prob.Classic, Capacity: o.lines, Rate: rate, Seed: o.seed}
	if o.lines == 0 {
		wanted.Capacity, wanted.Grow = firstLines, true
	}
	return wanted
}

func fingerprintOptions(o *options) prob.FilterOptions {
	return prob.FilterOptions{Layout: prob.Fingerprints, Grow: true, Capacity: max(o.lines, 1), Rate: defaultRate, Seed: o.seed}
}

func newFilter(wanted prob.FilterOptions) (*prob.Filter, error) {
	filter, err := prob.NewFilter(wanted)
	if err != nil && wanted.Capacity == 1 {
		return nil, fmt.Errorf("a new filter: %w", err)
	} else if err != nil {
		return nil, fmt.Errorf("a filter for %d lines: %w", wanted.Capacity, err)
	}
	return filter, nil
}

// leastSize is a lower bound on the bytes that save such a filter, even if it is empty.
func leastSize(wanted prob.FilterOptions) int64 {
	if wanted.Layout == prob.Fingerprints {
		return 0
	}
	return int64(float64(wanted.Capacity) * -math.Log2(wanted.Rate) / math.Ln2 / 8)
}

// reclaim follows the last use of something of that size. The collector by itself would wait until
// the heap had doubled.
func reclaim(bytes int64) {
	if bytes >= 1<<20 {
		debug.FreeOSMemory()
	}
}

// addingTo is the handler that puts each batch into the filter.
func addingTo(filter *prob.Filter) func(keys []string) error {
	return func(keys []string) error {
		err := filter.AddBatch(prob.Strings(keys))
		if errors.Is(err, prob.ErrNoMemory) {
			return fmt.Errorf("the filter could not grow: %w", err)
		}
		return err
	}
}

// fewestLines is what a filter almost certainly holds. A Bloom filter's count is an estimate, whose
// standard deviation is about 0.7 * sqrt(lines / probes) when it is full.
func fewestLines(info prob.FilterInfo) uint64 {
	if info.Layout == prob.Fingerprints {
		return info.Keys
	}
	doubt := 3 * math.Sqrt(float64(info.Keys)/float64(info.Probes))
	return info.Keys - min(uint64(doubt), info.Keys)
}

// refuseSpoiled fails for a filter whose rate is over twice what was asked, unless it is so small that
// this may be chance.
func refuseSpoiled(info prob.FilterInfo, name string) error {
	if fewestLines(info) > info.Capacity && info.RateNow > 2*info.Rate {
		return overfull(info, name)
	}
	return nil
}

// warnIfOverfull is for a filter that may be only a little worse than was asked.
func warnIfOverfull(info prob.FilterInfo, name string) {
	const chance = 1.5 // how far above their aim the odds of a full filter may lie
	// The odds, unlike the rate, have no ceiling, so this works for loose rates too.
	if info.Keys > info.Capacity && info.RateNow*(1-info.Rate) > chance*info.Rate*(1-info.RateNow) {
		complain("warning: %v", overfull(info, name))
	}
}

func overfull(info prob.FilterInfo, name string) error {
	return fmt.Errorf("%s: the filter is overfull, and its rate is %.2g, not %g: build it with a larger -n",
		name, info.RateNow, info.Rate)
}

// refuseOverfull comes before a save, of a filter or else of nil.
func (out *output) refuseOverfull(filter *prob.Filter) error {
	if filter == nil {
		return nil
	}
	info := filter.Info()
	if err := refuseSpoiled(info, out.name); err != nil && !out.force {
		return fmt.Errorf("%w, or give --force to save it", err)
	}
	warnIfOverfull(info, out.name)
	return nil
}
