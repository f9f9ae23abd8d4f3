//go:build libc

package main

// #include "capi.h"
import "C"

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/hashing"
	"xtcprob/internal/hll"
)

func createSketch(options hll.Options, out **C.xtc_hll_t) C.int {
	if out == nil {
		return C.XTC_E_INVAL
	}
	s, code := hll.New(options)
	return deliverSketch(out, s, code)
}

//export xtc_hll_init
//go:noinline
func xtc_hll_init(out **C.xtc_hll_t, precision C.int) C.int {
	return xtc_hll_create(precision, out)
}

//export xtc_hll_create
//go:noinline
func xtc_hll_create(precision C.int, out **C.xtc_hll_t) C.int {
	return createSketch(hll.Options{Precision: int(precision)}, out)
}

func readSketchOptions(theirs *C.const_hll_opts) (hll.Options, errs.Code) {
	var opts C.xtc_hll_opts_t
	if code := readSized(&opts, theirs, firstHLLOptsSize); code != errs.OK {
		return hll.Options{}, code
	}
	if opts.reserved != 0 {
		return hll.Options{}, errs.Version
	}
	allocator, ok := asAllocator(opts.allocator)
	if !ok {
		return hll.Options{}, errs.Invalid
	}
	return hll.Options{
		Precision: int(opts.precision),
		Hash:      hashing.Kind(opts.hash),
		Seed:      uint64(opts.seed),
		Flags:     hll.Flags(opts.flags),
		Allocator: allocator,
	}, errs.OK
}

//export xtc_hll_create_ex
func xtc_hll_create_ex(opts *C.const_hll_opts, out **C.xtc_hll_t) C.int {
	options, code := readSketchOptions(opts)
	if code != errs.OK {
		return C.int(code)
	}
	return createSketch(options, out)
}

//export xtc_hll_copy
func xtc_hll_copy(h *C.const_hll, out **C.xtc_hll_t) C.int {
	if h == nil || out == nil {
		return C.XTC_E_INVAL
	}
	s, code := asSketch(h).Copy()
	return deliverSketch(out, s, code)
}

//export xtc_hll_fold
func xtc_hll_fold(h *C.const_hll, precision C.int, out **C.xtc_hll_t) C.int {
	if h == nil || out == nil {
		return C.XTC_E_INVAL
	}
	s, code := asSketch(h).Fold(int(precision))
	return deliverSketch(out, s, code)
}

//export xtc_hll_fini
//go:noinline
func xtc_hll_fini(h *C.xtc_hll_t) { xtc_hll_destroy(h) }

//export xtc_hll_destroy
//go:noinline
func xtc_hll_destroy(h *C.xtc_hll_t) {
	if h != nil {
		asSketch(h).Free()
	}
}

//export xtc_hll_clear
func xtc_hll_clear(h *C.xtc_hll_t) {
	if h != nil {
		asSketch(h).Clear()
	}
}

//export xtc_hll_add
//go:noinline
//go:nosplit
func xtc_hll_add(h *C.xtc_hll_t, key *C.const_void, length C.size_t) {
	if s := asSpan(key, length); h != nil && s.IsKey() {
		asSketch(h).Add(s.Key())
	}
}

//export xtc_hll_add_hash
//go:noinline
//go:nosplit
func xtc_hll_add_hash(h *C.xtc_hll_t, hash C.uint64_t) {
	if h != nil {
		asSketch(h).AddInteger(uint64(hash))
	}
}

//export xtc_hll_count
//go:noinline
func xtc_hll_count(h *C.const_hll) C.uint64_t {
	if h == nil {
		return 0
	}
	return C.uint64_t(asSketch(h).Count())
}

func deliverEstimate(out *C.xtc_prob_estimate_t, interval estimate.Interval, code errs.Code) C.int {
	if code == errs.OK {
		out.value, out.low, out.high = C.double(interval.Value), C.double(interval.Low), C.double(interval.High)
	}
	return C.int(code)
}

//export xtc_hll_estimate
func xtc_hll_estimate(h *C.const_hll, method C.xtc_hll_method_t, out *C.xtc_prob_estimate_t) C.int {
	if h == nil || out == nil {
		return C.XTC_E_INVAL
	}
	interval, code := asSketch(h).Estimate(estimate.Method(method))
	return deliverEstimate(out, interval, code)
}

//export xtc_hll_intersection
func xtc_hll_intersection(a, b *C.const_hll, out *C.xtc_prob_estimate_t) C.int {
	if a == nil || out == nil {
		return C.XTC_E_INVAL
	}
	interval, code := asSketch(a).Intersection(asSketch(b))
	return deliverEstimate(out, interval, code)
}

//export xtc_hll_merge
func xtc_hll_merge(dst *C.xtc_hll_t, src *C.const_hll) C.int {
	if dst == nil {
		return C.XTC_E_INVAL
	}
	return C.int(asSketch(dst).Merge(asSketch(src)))
}

//export xtc_hll_merge_many
func xtc_hll_merge_many(dst *C.xtc_hll_t, srcs *C.const_hll_ptr, n C.size_t, threads C.uint) C.int {
	sources, ok := asSketches(srcs, n)
	if dst == nil || !ok {
		return C.XTC_E_INVAL
	}
	var merger hll.Merger
	if code := merger.Begin(asSketch(dst), sources, int(min(threads, C.XTC_PROB_MAX_THREADS))); code != errs.OK {
		return C.int(code)
	}
	if merger.Stripes == 1 {
		merger.MergeStripe(0)
	} else if merger.Stripes > 1 {
		runStripes(&merger)
	}
	return C.int(merger.Finish())
}

// xtc_prob_merge_stripe is how the threads of threads.c enter Go. exports.map hides it.
//
//export xtc_prob_merge_stripe
func xtc_prob_merge_stripe(merger *C.void, stripe C.size_t) {
	asMerger(merger).MergeStripe(int(stripe))
}

//export xtc_hll_info
func xtc_hll_info(h *C.const_hll, out *C.xtc_hll_info_t) C.int {
	if h == nil {
		return C.XTC_E_INVAL
	}
	info := asSketch(h).Info()
	return C.int(writeSized(out, &C.xtc_hll_info_t{
		additions: C.uint64_t(info.Additions),
		seed:      C.uint64_t(info.Seed),
		bytes:     C.uint64_t(info.Bytes),
		precision: C.int(info.Precision),
		hash:      C.uint32_t(info.Hash),
		flags:     C.uint32_t(info.Flags),
		exact:     C.uint32_t(asInt(info.Exact)),
	}, firstHLLInfoSize))
}
