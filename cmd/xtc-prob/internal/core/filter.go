package core

import (
	"xtcprob/internal/bloom"
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/keys"
)

// A Filter tells whether it has seen a key. One goroutine may use it at a time.
type Filter struct{ core *bloom.Filter }

// A Layout is how a filter keeps its keys.
type Layout string

const (
	Classic Layout = "classic"
	Blocked Layout = "blocked"
	// Fingerprints is no Bloom filter. It always grows, has no rate, and practically no false positive.
	Fingerprints Layout = "fingerprints"
)

var layoutFlags = map[Layout]bloom.Flags{Blocked: bloom.Blocked, Fingerprints: bloom.Fingerprints}

// FilterOptions ask for a false-positive rate of Rate at Capacity keys, or, if it grows, at any size.
type FilterOptions struct {
	Layout   Layout
	Grows    bool
	Capacity uint64
	Rate     float64
	Seed     uint64
}

func filterOf(core *bloom.Filter, code errs.Code) (*Filter, error) {
	if code != errs.OK {
		return nil, errorOf(code)
	}
	if code := leavingHeadroom(code); code != errs.OK {
		core.Free()
		return nil, errorOf(code)
	}
	return &Filter{core}, nil
}

// NewFilter makes an empty filter.
func NewFilter(o FilterOptions) (*Filter, error) {
	flags := layoutFlags[o.Layout]
	if o.Grows {
		flags |= bloom.Grow
	}
	return filterOf(bloom.New(bloom.Options{Capacity: o.Capacity, Rate: o.Rate, Seed: o.Seed, Flags: flags}))
}

// Free releases the filter, which must not be used again.
func (f *Filter) Free() {
	f.core.Free()
	f.core = nil
}

// Add inserts the keys.
func (f *Filter) Add(batch []string) error {
	_, err := f.run(bloom.Add, batch, nil)
	return err
}

// Test sets held[i] to 1 if the filter may hold batch[i], and else to 0. It returns their sum.
func (f *Filter) Test(batch []string, held []byte) int {
	column := keys.OfStrings(batch)
	return f.core.Many(bloom.Test, &column, held[:len(batch)])
}

// TestAndAdd is Test and then Add, for one key after another.
func (f *Filter) TestAndAdd(batch []string, held []byte) (int, error) {
	return f.run(bloom.TestAndAdd, batch, held[:len(batch)])
}

func (f *Filter) run(action bloom.Action, batch []string, held []byte) (int, error) {
	column := keys.OfStrings(batch)
	hits, code := f.core.Batch(action, &column, held)
	return hits, errorOf(leavingHeadroom(code))
}

// Merge adds the keys of another filter.
func (f *Filter) Merge(other *Filter) error {
	return errorOf(leavingHeadroom(f.core.Merge(other.core)))
}

// FilterInfo describes a filter as it is now.
type FilterInfo struct {
	FilterOptions
	Hashing       Hashing
	Keys          uint64 // an estimate; MaxUint64 if the filter is completely full
	RateNow       float64
	Bits, BitsSet uint64
	Probes        uint32
	Bytes         uint64
}

// Info reads the whole filter.
func (f *Filter) Info() FilterInfo {
	info := f.core.Info()
	options := FilterOptions{Classic, info.Flags&bloom.Grow != 0, info.Capacity, info.Rate, info.Seed}
	for layout, flag := range layoutFlags {
		if info.Flags&flag != 0 {
			options.Layout = layout
		}
	}
	return FilterInfo{
		options, Hashing{hashNames[info.Hash], info.Seed},
		info.Keys, info.RateNow, info.Bits, info.BitsSet, info.Probes, info.Bytes,
	}
}

func (f *Filter) store(w *format.Writer) errs.Code { return f.core.Store(w) }
func (f *Filter) storedSize() uint64               { return f.core.StoredSize() }
