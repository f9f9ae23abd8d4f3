//go:build libc

package main

// #include "capi.h"
import "C"

import (
	"unsafe"

	"xtcprob/internal/bloom"
	"xtcprob/internal/errs"
	"xtcprob/internal/keys"
)

// The arguments of every batch call become a column. A size beyond any int becomes a negative one,
// which no well-formed column has.

const firstColumnSize = unsafe.Offsetof(C.xtc_prob_column_t{}.reserved) + 4

// readColumn succeeds only for a well-formed column.
func readColumn(column *keys.Column, theirs *C.const_column) errs.Code {
	var c C.xtc_prob_column_t
	if code := readSized(&c, theirs, firstColumnSize); code != errs.OK {
		return code
	}
	if c.reserved != 0 {
		return errs.Version
	}
	*column = keys.Column{
		Shape: keys.Shape(c.shape), First: int(c.first), N: int(c.n), Width: int(c.width),
		Data: c.data, Offsets: c.offsets, Valid: unsafe.Pointer(c.valid),
	}
	if !column.WellFormed() {
		return errs.Invalid
	}
	return errs.OK
}

func spanColumn(spans *C.const_key, n C.size_t) keys.Column {
	return keys.Column{Shape: keys.Spans, N: int(n), Data: unsafe.Pointer(spans)}
}

func fixedColumn(data *C.const_void, width, n C.size_t) keys.Column {
	return keys.Column{Shape: keys.Fixed, N: int(n), Width: int(width), Data: unsafe.Pointer(data)}
}

// filterColumn serves the three column calls of a filter.
func filterColumn(b *C.xtc_bloom_t, action bloom.Action, theirs *C.const_column, results *C.uint8_t, hits *C.size_t) C.int {
	var column keys.Column
	if b == nil {
		return C.XTC_E_INVAL
	}
	if code := readColumn(&column, theirs); code != errs.OK {
		return C.int(code)
	}
	count, code := asFilter(b).Batch(action, &column, asResults(results, C.size_t(column.N)))
	if hits != nil {
		*hits = C.size_t(count)
	}
	return C.int(code)
}

//export xtc_bloom_add_column
func xtc_bloom_add_column(b *C.xtc_bloom_t, column *C.const_column) C.int {
	return filterColumn(b, bloom.Add, column, nil, nil)
}

//export xtc_bloom_maybe_contains_column
func xtc_bloom_maybe_contains_column(b *C.const_bloom, column *C.const_column, results *C.uint8_t, hits *C.size_t) C.int {
	return filterColumn(b, bloom.Test, column, results, hits)
}

//export xtc_bloom_test_and_add_column
func xtc_bloom_test_and_add_column(b *C.xtc_bloom_t, column *C.const_column, results *C.uint8_t, hits *C.size_t) C.int {
	return filterColumn(b, bloom.TestAndAdd, column, results, hits)
}

//export xtc_hll_add_column
func xtc_hll_add_column(h *C.xtc_hll_t, theirs *C.const_column) C.int {
	var column keys.Column
	if h == nil {
		return C.XTC_E_INVAL
	}
	code := readColumn(&column, theirs)
	if code == errs.OK {
		code = asSketch(h).AddBatch(&column)
	}
	return C.int(code)
}

// The _many and _fixed calls return no code. To them, a malformed column holds no key.

func filterBatch(b *C.xtc_bloom_t, action bloom.Action, column keys.Column, results *C.uint8_t) C.size_t {
	found := asResults(results, C.size_t(column.N))
	if b == nil || !column.WellFormed() {
		clear(found)
		return 0
	}
	return C.size_t(asFilter(b).Many(action, &column, found))
}

func sketchBatch(h *C.xtc_hll_t, column keys.Column) {
	if h != nil && column.WellFormed() {
		asSketch(h).AddBatch(&column)
	}
}

//export xtc_bloom_add_many
func xtc_bloom_add_many(b *C.xtc_bloom_t, spans *C.const_key, n C.size_t) {
	filterBatch(b, bloom.Add, spanColumn(spans, n), nil)
}

//export xtc_bloom_add_fixed
func xtc_bloom_add_fixed(b *C.xtc_bloom_t, data *C.const_void, width, n C.size_t) {
	filterBatch(b, bloom.Add, fixedColumn(data, width, n), nil)
}

//export xtc_bloom_maybe_contains_many
func xtc_bloom_maybe_contains_many(b *C.const_bloom, spans *C.const_key, n C.size_t, results *C.uint8_t) C.size_t {
	return filterBatch(b, bloom.Test, spanColumn(spans, n), results)
}

//export xtc_bloom_maybe_contains_fixed
func xtc_bloom_maybe_contains_fixed(b *C.const_bloom, data *C.const_void, width, n C.size_t, results *C.uint8_t) C.size_t {
	return filterBatch(b, bloom.Test, fixedColumn(data, width, n), results)
}

//export xtc_hll_add_many
func xtc_hll_add_many(h *C.xtc_hll_t, spans *C.const_key, n C.size_t) {
	sketchBatch(h, spanColumn(spans, n))
}

//export xtc_hll_add_fixed
func xtc_hll_add_fixed(h *C.xtc_hll_t, data *C.const_void, width, n C.size_t) {
	sketchBatch(h, fixedColumn(data, width, n))
}
