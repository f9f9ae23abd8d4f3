package bloom

import (
	"math"

	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

// A ViewStorage is xtc_bloom_view_t.
type ViewStorage [32]uint64

// View makes a read-only filter in storage, on an export where it lies. The filter needs no Free.
// If the export is trusted, it reads only the header. It leaves storage alone if it fails.
func View(data []byte, trusted bool, storage *ViewStorage) (*Filter, errs.Code) {
	if trusted {
		if f := quickView(data, storage); f != nil {
			return f, errs.OK
		}
	}
	return carefulView(data, trusted, storage)
}

// carefulView makes the checks that other openers make, and so can say why it fails.
//
//go:noinline
func carefulView(data []byte, trusted bool, storage *ViewStorage) (*Filter, errs.Code) {
	var p plan
	words, fault := p.open(data, trusted)
	if fault != format.Sound {
		return nil, fault.Code()
	}
	if !mem.ReadableAsWords(words) {
		return nil, errs.Unsupported
	}
	if f := quickView(data, storage); f != nil {
		return f, errs.OK
	}
	return nil, errs.Invalid // It grows.
}

// quickView is nil unless the header is sound. It keeps the fields in registers, with no plan,
// since a caller may open a view for every lookup.
func quickView(data []byte, storage *ViewStorage) *Filter {
	if !format.IsFixedFilter(data) {
		return nil
	}
	raw, words := format.Split(data)
	flags := Flags(raw.Flags()) &^ Concurrent // Atomic loads would need alignment.
	g, ok := decodeGeometry(raw.Parameter(0), raw.Parameter(1), flags)
	if !ok || flags&^Blocked != 0 || g.bytes() != uint64(len(words)) || !mem.ReadableAsWords(words) {
		return nil
	}
	hasher, capacity, rate := raw.Hasher(), raw.Parameter(2), math.Float64frombits(raw.Parameter(3))
	if !hasher.Kind.Valid() || !validGoal(capacity, rate) {
		return nil
	}
	f := mem.Place[Filter](storage[:])
	f.words, f.geometry, f.blocked = mem.Words(words), g, flags&Blocked != 0
	f.flags, f.capacity, f.rate = flags, capacity, rate
	f.hasher = hashing.New(hasher.Kind, hasher.Seed)
	if f.path = pathFor(0); f.path == byKernels {
		f.inline = f.hasher.InlineLimit()
	}
	return f
}
