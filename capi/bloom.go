//go:build libc

package main

// #include "capi.h"
import "C"

import (
	"xtcprob/internal/bloom"
	"xtcprob/internal/errs"
	"xtcprob/internal/hashing"
)

func asInt(b bool) C.int {
	if b {
		return 1
	}
	return 0
}

func createFilter(options bloom.Options, out **C.xtc_bloom_t) C.int {
	if out == nil {
		return C.XTC_E_INVAL
	}
	f, code := bloom.New(options)
	return deliverFilter(out, f, code)
}

//export xtc_bloom_init
func xtc_bloom_init(out **C.xtc_bloom_t, capacity C.size_t, rate C.double) C.int {
	return xtc_bloom_create(capacity, rate, out)
}

//export xtc_bloom_create
func xtc_bloom_create(capacity C.size_t, rate C.double, out **C.xtc_bloom_t) C.int {
	return createFilter(bloom.Options{Capacity: uint64(capacity), Rate: float64(rate)}, out)
}

// unknownSize is the n_expected of XTC_BLOOM_OPTS_INIT. SIZE_MAX itself means more than any memory.
const unknownSize = ^C.size_t(1)

func readFilterOptions(theirs *C.const_bloom_opts) (bloom.Options, errs.Code) {
	var opts C.xtc_bloom_opts_t
	if code := readSized(&opts, theirs, firstBloomOptsSize); code != errs.OK {
		return bloom.Options{}, code
	}
	allocator, ok := asAllocator(opts.allocator)
	if !ok {
		return bloom.Options{}, errs.Invalid
	}
	if opts.n_expected == unknownSize {
		opts.n_expected, opts.flags = bloom.GuessedCapacity, opts.flags|C.XTC_BLOOM_GROW
	}
	return bloom.Options{
		Capacity:  uint64(opts.n_expected),
		Rate:      float64(opts.fp_rate),
		Hash:      hashing.Kind(opts.hash),
		Seed:      uint64(opts.seed),
		Flags:     bloom.Flags(opts.flags),
		Allocator: allocator,
	}, errs.OK
}

//export xtc_bloom_create_ex
func xtc_bloom_create_ex(opts *C.const_bloom_opts, out **C.xtc_bloom_t) C.int {
	options, code := readFilterOptions(opts)
	if code != errs.OK {
		return C.int(code)
	}
	return createFilter(options, out)
}

//export xtc_bloom_copy
func xtc_bloom_copy(b *C.const_bloom, out **C.xtc_bloom_t) C.int {
	if b == nil || out == nil {
		return C.XTC_E_INVAL
	}
	f, code := asFilter(b).Copy()
	return deliverFilter(out, f, code)
}

//export xtc_bloom_fini
func xtc_bloom_fini(b *C.xtc_bloom_t) { xtc_bloom_destroy(b) }

//export xtc_bloom_destroy
func xtc_bloom_destroy(b *C.xtc_bloom_t) {
	if b != nil {
		asFilter(b).Free()
	}
}

//export xtc_bloom_clear
func xtc_bloom_clear(b *C.xtc_bloom_t) {
	if b != nil {
		asFilter(b).Clear()
	}
}

//export xtc_bloom_add
//go:noinline
//go:nosplit
func xtc_bloom_add(b *C.xtc_bloom_t, key *C.const_void, length C.size_t) {
	if s := asSpan(key, length); b != nil && s.IsKey() {
		asFilter(b).Add(s.Key())
	}
}

//export xtc_bloom_maybe_contains
//go:noinline
//go:nosplit
func xtc_bloom_maybe_contains(b *C.const_bloom, key *C.const_void, length C.size_t) C.int {
	s := asSpan(key, length)
	return asInt(b != nil && s.IsKey() && asFilter(b).MayContain(s.Key()))
}

//export xtc_bloom_test_and_add
//go:noinline
//go:nosplit
func xtc_bloom_test_and_add(b *C.xtc_bloom_t, key *C.const_void, length C.size_t) C.int {
	s := asSpan(key, length)
	return asInt(b != nil && s.IsKey() && asFilter(b).TestAndAdd(s.Key()))
}

//export xtc_bloom_add_hash
//go:noinline
//go:nosplit
func xtc_bloom_add_hash(b *C.xtc_bloom_t, hash C.uint64_t) {
	if b != nil {
		asFilter(b).AddInteger(uint64(hash))
	}
}

//export xtc_bloom_maybe_contains_hash
//go:noinline
//go:nosplit
func xtc_bloom_maybe_contains_hash(b *C.const_bloom, hash C.uint64_t) C.int {
	return asInt(b != nil && asFilter(b).MayContainInteger(uint64(hash)))
}

//export xtc_bloom_merge
func xtc_bloom_merge(dst *C.xtc_bloom_t, src *C.const_bloom) C.int {
	if dst == nil || src == nil {
		return C.XTC_E_INVAL
	}
	return C.int(asFilter(dst).Merge(asFilter(src)))
}

//export xtc_bloom_intersect
func xtc_bloom_intersect(dst *C.xtc_bloom_t, src *C.const_bloom) C.int {
	if dst == nil || src == nil {
		return C.XTC_E_INVAL
	}
	return C.int(asFilter(dst).Intersect(asFilter(src)))
}

//export xtc_bloom_info
func xtc_bloom_info(b *C.const_bloom, out *C.xtc_bloom_info_t) C.int {
	// The struct is checked first, since Info reads the whole filter.
	if _, usable := knownSize(out, firstBloomInfoSize); b == nil || !usable {
		return C.XTC_E_INVAL
	}
	info := asFilter(b).Info()
	return C.int(writeSized(out, &C.xtc_bloom_info_t{
		bits:        C.uint64_t(info.Bits),
		bits_set:    C.uint64_t(info.BitsSet),
		n_expected:  C.uint64_t(info.Capacity),
		n_estimated: C.uint64_t(info.Keys),
		seed:        C.uint64_t(info.Seed),
		bytes:       C.uint64_t(info.Bytes),
		fp_rate:     C.double(info.Rate),
		fp_rate_now: C.double(info.RateNow),
		probes:      C.uint32_t(info.Probes),
		hash:        C.uint32_t(info.Hash),
		flags:       C.uint32_t(info.Flags),
	}, firstBloomInfoSize))
}
