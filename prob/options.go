package prob

import (
	"cmp"
	"fmt"

	"xtcprob/internal/bloom"
	"xtcprob/internal/estimate"
	"xtcprob/internal/hashing"
	"xtcprob/internal/hll"
)

// A Hash turns keys into bits. None is cryptographic. The zero Hash asks for XXH3, or for XXH128 where
// a filter needs more than 64 bits.
type Hash uint32

// The hashes.
const (
	XXH3    = Hash(hashing.XXH3)
	XXH128  = Hash(hashing.XXH128)
	Murmur3 = Hash(hashing.Murmur3)
	FNV1a   = Hash(hashing.FNV1a)
)

// String returns a name such as "xxh3".
func (h Hash) String() string {
	return nameOf(uint32(h), "Hash", "default", "xxh3", "xxh128", "murmur3", "fnv1a")
}

// A Layout is how a filter keeps its keys.
type Layout uint32

const (
	// Classic is the textbook Bloom filter, and the smallest.
	Classic Layout = iota
	// Blocked keeps each key in one cache line. It is faster, and takes a little more memory.
	Blocked
	// Fingerprints keeps 72 bits of each key's hash, in 10 to 20 bytes. It always grows, ignores the
	// rate, and has practically no false positives.
	Fingerprints
)

// String returns a name such as "classic".
func (l Layout) String() string {
	return nameOf(uint32(l), "Layout", "classic", "blocked", "fingerprints")
}

func nameOf(value uint32, typeName string, names ...string) string {
	if value < uint32(len(names)) {
		return names[value]
	}
	return fmt.Sprintf("%s(%d)", typeName, value)
}

// FilterOptions describe a [Filter]. The zero value is one that grows, at a rate of 1%.
type FilterOptions struct {
	// Capacity is the number of distinct keys to expect. Zero means that it is unknown, and implies Grow.
	Capacity uint64
	// Rate is the false-positive rate at Capacity keys, or at any size if the filter grows. It is
	// below 1, and zero means 0.01.
	Rate   float64
	Layout Layout
	// Grow lets the filter take any number of keys. Unless it has Fingerprints, it cannot be merged.
	Grow bool
	// Concurrent lets goroutines add and look up at once, without locks. Such a filter cannot grow.
	Concurrent bool
	Hash       Hash
	// Seed changes the hash. Keep a random one secret if strangers choose the keys.
	Seed uint64
}

var layoutFlags = [...]bloom.Flags{Blocked: bloom.Blocked, Fingerprints: bloom.Fingerprints | bloom.Grow}

func (o FilterOptions) forCore() (bloom.Options, error) {
	if o.Layout > Fingerprints {
		return bloom.Options{}, because(ErrOptions, "there is no %v", o.Layout)
	}
	core := bloom.Options{
		Capacity: cmp.Or(o.Capacity, bloom.GuessedCapacity), Rate: cmp.Or(o.Rate, 0.01),
		Hash: hashing.Kind(o.Hash), Seed: o.Seed, Flags: layoutFlags[o.Layout],
	}
	if o.Grow || o.Capacity == 0 {
		core.Flags |= bloom.Grow
	}
	if o.Concurrent {
		core.Flags |= bloom.Concurrent
	}
	return core, nil
}

// fault gives the reason why the core has refused the options.
func (o FilterOptions) fault() error {
	switch {
	case !(o.Rate >= 0 && o.Rate < 1):
		return because(ErrOptions, "the rate %v is not between 0 and 1", o.Rate)
	case o.Hash > FNV1a:
		return because(ErrOptions, "there is no %v", o.Hash)
	case o.Concurrent:
		return because(ErrOptions, "a concurrent or shared filter needs a capacity, and cannot grow")
	}
	return because(ErrOptions, "fingerprints need a hash of 128 bits, and not %v", o.Hash)
}

func filterOptionsOf(core bloom.Options) FilterOptions {
	o := FilterOptions{
		Capacity: core.Capacity, Rate: core.Rate, Hash: Hash(core.Hash), Seed: core.Seed,
		Grow: core.Flags&bloom.Grow != 0, Concurrent: core.Flags&bloom.Concurrent != 0,
	}
	for layout, flags := range layoutFlags {
		if core.Flags&flags == flags {
			o.Layout = Layout(layout)
		}
	}
	return o
}

// SketchOptions describe a [Sketch]. The zero value is one of 16 KiB, with an error near 0.6%.
type SketchOptions struct {
	// Precision is from 4 to 18, and zero means 14. The sketch takes 2^Precision bytes, and its
	// standard error is near 0.76 / sqrt(2^Precision).
	Precision int
	// Sparse makes the memory grow with the keys, which suits a program that has very many sketches.
	Sparse bool
	// Concurrent lets goroutines add, merge and count at once, without locks. It excludes Sparse.
	Concurrent bool
	Hash       Hash
	// Seed changes the hash. Keep a random one secret if strangers choose the keys.
	Seed uint64
}

func (o SketchOptions) forCore() hll.Options {
	core := hll.Options{Precision: cmp.Or(o.Precision, 14), Hash: hashing.Kind(o.Hash), Seed: o.Seed}
	if o.Sparse {
		core.Flags |= hll.Sparse
	}
	if o.Concurrent {
		core.Flags |= hll.Concurrent
	}
	return core
}

// fault gives the reason why the core has refused the options.
func (o SketchOptions) fault() error {
	switch {
	case o.Hash > FNV1a:
		return because(ErrOptions, "there is no %v", o.Hash)
	case o.Sparse && o.Concurrent:
		return because(ErrOptions, "a concurrent or shared sketch cannot be sparse")
	}
	return badPrecision(o.Precision, estimate.MaxPrecision)
}

func badPrecision(precision, highest int) error {
	return because(ErrOptions, "the precision %d is not from %d to %d", precision, estimate.MinPrecision, highest)
}

func sketchOptionsOf(core hll.Options) SketchOptions {
	return SketchOptions{
		Precision: core.Precision, Hash: Hash(core.Hash), Seed: core.Seed,
		Sparse: core.Flags == hll.Sparse, Concurrent: core.Flags == hll.Concurrent,
	}
}

// mismatch names the first option that keeps two filters apart. It never shows a seed, which may be
// a secret.
func (o FilterOptions) mismatch(other FilterOptions) error {
	switch {
	case o.Layout != other.Layout:
		return because(ErrMismatch, "the layouts are %v and %v", o.Layout, other.Layout)
	case o.Layout != Fingerprints && (o.Grow || other.Grow):
		return because(ErrMismatch, "a Bloom filter that grows cannot be combined")
	case o.Layout != Fingerprints && (o.Capacity != other.Capacity || o.Rate != other.Rate):
		return because(ErrMismatch, "the filters are for %d keys at a rate of %v, and for %d at %v",
			o.Capacity, o.Rate, other.Capacity, other.Rate)
	}
	return hashMismatch(o.Hash, other.Hash, o.Seed != other.Seed)
}

func (o SketchOptions) mismatch(other SketchOptions) error {
	if o.Hash == other.Hash && o.Seed == other.Seed {
		return because(ErrMismatch, "the precisions are %d and %d", o.Precision, other.Precision)
	}
	return hashMismatch(o.Hash, other.Hash, true)
}

func hashMismatch(a, b Hash, seedsDiffer bool) error {
	switch {
	case a != b:
		return because(ErrMismatch, "the hashes are %v and %v", a, b)
	case seedsDiffer:
		return because(ErrMismatch, "the seeds differ")
	}
	return because(ErrMismatch, "the sizes differ")
}
