package main

// #include "capi.h"
import "C"

// longestRun keeps the spans that nextRun has checked in cache until they are hashed.
const longestRun = 1024

// nextRun returns how many spans at the start are keys, and how many after those are not.
func nextRun(spans []span) (keys, ignored int) {
	spans = spans[:min(len(spans), longestRun)]
	for keys < len(spans) && spans[keys].isKey() {
		keys++
	}
	for keys+ignored < len(spans) && !spans[keys+ignored].isKey() {
		ignored++
	}
	return keys, ignored
}

//export xtc_bloom_add_many
func xtc_bloom_add_many(b *C.xtc_bloom_t, keys *C.const_key, n C.size_t) {
	for spans, _ := asSpans(keys, n); b != nil && len(spans) > 0; {
		run, ignored := nextRun(spans)
		batch := listed(spans[:run])
		asFilter(b).AddBatch(&batch)
		spans = spans[run+ignored:]
	}
}

//export xtc_hll_add_many
func xtc_hll_add_many(h *C.xtc_hll_t, keys *C.const_key, n C.size_t) {
	for spans, _ := asSpans(keys, n); h != nil && len(spans) > 0; {
		run, ignored := nextRun(spans)
		batch := listed(spans[:run])
		asSketch(h).AddBatch(&batch)
		spans = spans[run+ignored:]
	}
}

//export xtc_bloom_maybe_contains_many
func xtc_bloom_maybe_contains_many(b *C.const_bloom, keys *C.const_key, n C.size_t, results *C.uint8_t) C.size_t {
	found := asResults(results, n)
	spans, ok := asSpans(keys, n)
	if b == nil || !ok {
		clear(found)
		return 0
	}
	hits := 0
	for len(spans) > 0 {
		run, ignored := nextRun(spans)
		batch := listed(spans[:run])
		hits += asFilter(b).MayContainBatch(&batch, found)
		spans = spans[run+ignored:]
		if found != nil {
			clear(found[run:][:ignored])
			found = found[run+ignored:]
		}
	}
	return C.size_t(hits)
}

//export xtc_bloom_add_fixed
func xtc_bloom_add_fixed(b *C.xtc_bloom_t, keys *C.const_void, width, n C.size_t) {
	if batch, ok := packed(keys, width, n); b != nil && ok {
		asFilter(b).AddBatch(&batch)
	}
}

//export xtc_hll_add_fixed
func xtc_hll_add_fixed(h *C.xtc_hll_t, keys *C.const_void, width, n C.size_t) {
	if batch, ok := packed(keys, width, n); h != nil && ok {
		asSketch(h).AddBatch(&batch)
	}
}

//export xtc_bloom_maybe_contains_fixed
func xtc_bloom_maybe_contains_fixed(b *C.const_bloom, keys *C.const_void, width, n C.size_t, results *C.uint8_t) C.size_t {
	batch, ok := packed(keys, width, n)
	if b == nil || !ok {
		clear(asResults(results, n))
		return 0
	}
	return C.size_t(asFilter(b).MayContainBatch(&batch, asResults(results, n)))
}
