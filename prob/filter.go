package prob

import (
	"cmp"
	"sync"

	"xtcprob/internal/bloom"
	"xtcprob/internal/errs"
	"xtcprob/internal/guard"
)

// A Filter tells whether it has seen a key. It never misses one that was added, and takes a small
// share of other keys for seen: its false-positive rate.
//
// The zero value is an empty filter with the zero [FilterOptions]. A copy of any other value refers
// to the same filter; use [Filter.Clone] for an independent one.
type Filter struct {
	core  *bloom.Filter // nil in the zero value
	guard *guard.Guard
	grows bool
}

// NewFilter returns an empty filter. It fails with [ErrOptions] or [ErrNoMemory].
func NewFilter(o FilterOptions) (*Filter, error) {
	options, err := o.forCore()
	if err != nil {
		return nil, err
	}
	core, code := bloom.New(options)
	switch code {
	case errs.OK:
		return filterOf(core), nil
	case errs.Invalid:
		return nil, o.fault()
	}
	return nil, errorOf(code)
}

func filterOf(core *bloom.Filter) *Filter {
	return &Filter{core, new(guard.Guard), core.Options().Flags&bloom.Grow != 0}
}

func defaultFilter() *Filter {
	f, _ := NewFilter(FilterOptions{})
	return f
}

var emptyFilter = sync.OnceValue(defaultFilter)

// orEmpty lets readers leave a zero value alone, since there may be several at once.
func (f *Filter) orEmpty() *Filter {
	if f.core == nil {
		return emptyFilter()
	}
	return f
}

// The calls for one key go straight to the core where these allow it.
func (f *Filter) readsFreely() bool  { return f.core != nil && f.guard.Idle() }
func (f *Filter) writesFreely() bool { return !f.grows && f.readsFreely() }

func (f *Filter) read(call func(*bloom.Filter)) error {
	f = f.orEmpty()
	return f.guard.Run(false, func() { call(f.core) })
}

func (f *Filter) write(call func(*bloom.Filter)) error {
	if f.core == nil {
		*f = *defaultFilter()
	}
	core := f.core
	return f.guard.Run(f.grows, func() { call(core) })
}

// Add adds a key.
func (f *Filter) Add(key []byte) { f.AddString(asString(key)) }

// AddString adds the key that has the string's bytes.
func (f *Filter) AddString(key string) {
	if f.writesFreely() {
		f.core.Add(key)
	} else {
		f.write(func(core *bloom.Filter) { core.Add(key) })
	}
}

// AddUint64 adds an integer id or the caller's own hash, however weak. It never equals a key of bytes.
func (f *Filter) AddUint64(id uint64) {
	if f.writesFreely() {
		f.core.AddInteger(id)
	} else {
		f.write(func(core *bloom.Filter) { core.AddInteger(id) })
	}
}

// MayContain returns false if the key was never added, and true if it probably was.
func (f *Filter) MayContain(key []byte) bool { return f.MayContainString(asString(key)) }

// MayContainString is [Filter.MayContain] for a string.
func (f *Filter) MayContainString(key string) bool {
	if f.readsFreely() {
		return f.core.MayContain(key)
	}
	var found bool
	lost := f.read(func(core *bloom.Filter) { found = core.MayContain(key) })
	return found || lost != nil
}

// MayContainUint64 is [Filter.MayContain] for an integer.
func (f *Filter) MayContainUint64(id uint64) bool {
	if f.readsFreely() {
		return f.core.MayContainInteger(id)
	}
	var found bool
	lost := f.read(func(core *bloom.Filter) { found = core.MayContainInteger(id) })
	return found || lost != nil
}

// TestAndAdd adds the key, and reports whether the filter seemed to hold it before. Goroutines that
// bring the same new key to a concurrent filter at the same time may all be told false.
func (f *Filter) TestAndAdd(key []byte) bool { return f.TestAndAddString(asString(key)) }

// TestAndAddString is [Filter.TestAndAdd] for a string.
func (f *Filter) TestAndAddString(key string) bool {
	if f.writesFreely() {
		return f.core.TestAndAdd(key)
	}
	seen := false
	lost := f.write(func(core *bloom.Filter) { seen = core.TestAndAdd(key) })
	return seen && lost == nil
}

// AddBatch adds the keys. If the filter could not grow, the error is [ErrNoMemory]. It has then taken
// every key all the same, as single calls do, but its rate is higher than was asked for.
func (f *Filter) AddBatch(keys Batch) error {
	_, err := f.change(bloom.Add, &keys, nil)
	return err
}

// MayContainBatch looks up the keys, and returns how many the filter may hold. Unless found is nil, it
// gets the answer for each key, and must be at least as long as the batch.
func (f *Filter) MayContainBatch(keys Batch, found []bool) (hits int) {
	answers := keys.answersIn(found)
	err := f.read(func(core *bloom.Filter) { hits, _ = keys.runOn(core, bloom.Test, answers) })
	if err != nil {
		for i := range answers {
			found[i] = true
		}
		return keys.size()
	}
	return hits
}

// TestAndAddBatch is [Filter.TestAndAdd] for one key after another, so it finds a repeat within the
// batch. It answers as [Filter.MayContainBatch] does, and fails as [Filter.AddBatch] does.
func (f *Filter) TestAndAddBatch(keys Batch, seen []bool) (hits int, err error) {
	return f.change(bloom.TestAndAdd, &keys, keys.answersIn(seen))
}

func (f *Filter) change(action bloom.Action, keys *Batch, answers []byte) (hits int, err error) {
	var code errs.Code
	err = f.write(func(core *bloom.Filter) { hits, code = keys.runOn(core, action, answers) })
	if err != nil {
		clear(answers)
		return 0, err
	}
	return hits, errorOf(code)
}

// Merge adds the keys of another filter. The two must have the same layout, hash and seed. Unless they
// have [Fingerprints], they must also have the same capacity and rate, and must not grow. Otherwise
// the error is [ErrMismatch].
func (f *Filter) Merge(other *Filter) error { return f.combine(other, (*bloom.Filter).Merge) }

// Intersect keeps the keys that another filter holds too, on the terms of [Filter.Merge]. It needs
// exclusive use of f, even if that is concurrent.
func (f *Filter) Intersect(other *Filter) error { return f.combine(other, (*bloom.Filter).Intersect) }

func (f *Filter) combine(other *Filter, operation func(dst, src *bloom.Filter) errs.Code) error {
	if other == nil {
		return errNil
	}
	var code errs.Code
	var lost error
	otherLost := other.read(func(src *bloom.Filter) {
		lost = f.write(func(dst *bloom.Filter) { code = operation(dst, src) })
	})
	if code == errs.Invalid {
		return f.options().mismatch(other.options())
	}
	return cmp.Or(otherLost, lost, errorOf(code))
}

func (f *Filter) options() FilterOptions { return filterOptionsOf(f.orEmpty().core.Options()) }

// Clone returns an independent filter with the same options and keys.
func (f *Filter) Clone() (*Filter, error) {
	var twin *bloom.Filter
	var code errs.Code
	lost := f.read(func(core *bloom.Filter) { twin, code = core.Copy() })
	if err := cmp.Or(lost, errorOf(code)); err != nil {
		return nil, err
	}
	return filterOf(twin), nil
}

// Clear removes every key. It needs exclusive use of the filter, even if that is concurrent.
func (f *Filter) Clear() { f.write((*bloom.Filter).Clear) }

// FilterInfo describes a filter as it is now.
type FilterInfo struct {
	// FilterOptions has the defaults filled in.
	FilterOptions
	// Keys estimates the distinct keys. It is [math.MaxUint64] once every bit is set.
	Keys uint64
	// RateNow is the chance that a key which was never added is found.
	RateNow       float64
	Bits, BitsSet uint64
	// Probes is the number of bits that a key sets.
	Probes int
	// Bytes is the memory that the filter holds.
	Bytes uint64
}

// Info describes the filter. It reads all of it, to count the bits that are set.
func (f *Filter) Info() FilterInfo {
	var info bloom.Info
	f.read(func(core *bloom.Filter) { info = core.Info() })
	return FilterInfo{f.options(), info.Keys, info.RateNow, info.Bits, info.BitsSet, int(info.Probes), info.Bytes}
}

// Err returns nil, unless the filter has lost its mapped or shared file: see the package's overview.
func (f *Filter) Err() error { return f.orEmpty().guard.Err() }

// Close releases a mapped or shared file, and returns what [Filter.Err] would have. Any other filter
// needs no Close, and stays as it is.
func (f *Filter) Close() error { return f.orEmpty().guard.Close() }
