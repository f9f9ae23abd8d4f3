//go:build libc

package main

// #include "capi.h"
import "C"

import (
	"math"
	"unsafe"

	"xtcprob/internal/bloom"
	"xtcprob/internal/errs"
	"xtcprob/internal/file"
	"xtcprob/internal/gate"
	"xtcprob/internal/hll"
	"xtcprob/internal/keys"
	"xtcprob/internal/mem"
)

// This file turns C pointers and structs into Go values, and back.

func asFilter(b *C.xtc_bloom_t) *bloom.Filter { return (*bloom.Filter)(unsafe.Pointer(b)) }
func asSketch(h *C.xtc_hll_t) *hll.Sketch     { return (*hll.Sketch)(unsafe.Pointer(h)) }

func asSketches(handles *C.const_hll_ptr, n C.size_t) ([]*hll.Sketch, bool) {
	return asArray[*hll.Sketch](unsafe.Pointer(handles), n)
}

func asMerger(merger *C.void) *hll.Merger { return (*hll.Merger)(unsafe.Pointer(merger)) }

// runStripes returns when threads.c has run every stripe of the merger.
func runStripes(merger *hll.Merger) {
	gate.Call(C.xtc_prob_run_stripes, unsafe.Pointer(merger), uintptr(merger.Stripes), 0)
}

// asArray refuses a null pointer with a length, and an array that would not fit in memory.
func asArray[T any](start unsafe.Pointer, n C.size_t) ([]T, bool) {
	var element T
	if uintptr(n) > min(-uintptr(start), math.MaxInt)/unsafe.Sizeof(element) {
		return nil, false
	}
	return unsafe.Slice((*T)(start), n), true
}

func asBytes(start *C.const_void, n C.size_t) ([]byte, bool) {
	return asArray[byte](unsafe.Pointer(start), n)
}

// asSpace takes any capacity, since callers pass SIZE_MAX for "enough".
func asSpace(start *C.void, n C.size_t) ([]byte, bool) {
	if start != nil {
		n = min(n, C.size_t(-uintptr(unsafe.Pointer(start))), math.MaxInt)
	}
	return asArray[byte](unsafe.Pointer(start), n)
}

// asResults is nil for a null pointer.
func asResults(results *C.uint8_t, n C.size_t) []byte {
	array, _ := asArray[byte](unsafe.Pointer(results), n)
	return array
}

// asPath includes the terminator.
func asPath(path *C.const_char) file.Path {
	n := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(path), n)) != 0 {
		n++
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(path)), n+1)
}

func asSpan(key *C.const_void, length C.size_t) keys.Span {
	return keys.Span{Data: unsafe.Pointer(key), Length: int(length)}
}

// asAllocator takes NULL for libc, and refuses an allocator that lacks a function.
func asAllocator(theirs *C.xtc_prob_allocator_t) (mem.Allocator, bool) {
	return mem.CallersAllocator(unsafe.Pointer(theirs)), theirs == nil || theirs.allocate != nil && theirs.release != nil
}

func deliverFilter(out **C.xtc_bloom_t, f *bloom.Filter, code errs.Code) C.int {
	return deliver(unsafe.Pointer(out), unsafe.Pointer(f), code)
}

func deliverSketch(out **C.xtc_hll_t, s *hll.Sketch, code errs.Code) C.int {
	return deliver(unsafe.Pointer(out), unsafe.Pointer(s), code)
}

// deliver stores a new handle in *out, unless making it failed.
func deliver(out, handle unsafe.Pointer, code errs.Code) C.int {
	if code == errs.OK {
		// As an integer, since *out may hold garbage that a write barrier must not read.
		*(*uintptr)(out) = uintptr(handle)
	}
	return C.int(code)
}

// Option and info structs begin with their size, so that a release can append fields. A caller's
// struct may be from any release: nothing beyond its size is ever read or written.

// The sizes of release 1.0 are where its last fields end. A shorter struct was never released.
const (
	firstBloomOptsSize = unsafe.Offsetof(C.xtc_bloom_opts_t{}.flags) + 4
	firstHLLOptsSize   = unsafe.Offsetof(C.xtc_hll_opts_t{}.reserved) + 4
	firstBloomInfoSize = unsafe.Offsetof(C.xtc_bloom_info_t{}.reserved) + 4
	firstHLLInfoSize   = unsafe.Offsetof(C.xtc_hll_info_t{}.exact) + 4
)

func statedSize[Struct any](theirs *Struct) C.size_t { return *(*C.size_t)(unsafe.Pointer(theirs)) }

// knownSize is how many bytes of a caller's struct are whole fields that we know. Every field after
// the first release's is a word.
func knownSize[Struct any](theirs *Struct, firstSize uintptr) (known uintptr, ok bool) {
	if theirs == nil || uintptr(statedSize(theirs)) < firstSize {
		return 0, false
	}
	later := min(uintptr(statedSize(theirs)), unsafe.Sizeof(*theirs)) - firstSize
	return firstSize + later - later%C.sizeof_size_t, true
}

func bytesOf[Struct any](s *Struct, n uintptr) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(s)), n)
}

// readSized copies a caller's options into ours, whose other fields stay zero. Options that set a
// field we do not know are from a newer release.
func readSized[Struct any](ours, theirs *Struct, firstSize uintptr) errs.Code {
	known, ok := knownSize(theirs, firstSize)
	if !ok {
		return errs.Invalid
	}
	all, ok := asArray[byte](unsafe.Pointer(theirs), statedSize(theirs))
	if !ok {
		return errs.Invalid
	}
	for _, b := range all[known:] {
		if b != 0 {
			return errs.Version
		}
	}
	copy(bytesOf(ours, known), all)
	return errs.OK
}

// writeSized fills in the fields that the caller's struct has, other than its size.
func writeSized[Struct any](theirs, ours *Struct, firstSize uintptr) errs.Code {
	known, ok := knownSize(theirs, firstSize)
	if !ok {
		return errs.Invalid
	}
	copy(bytesOf(theirs, known)[C.sizeof_size_t:], bytesOf(ours, known)[C.sizeof_size_t:])
	return errs.OK
}
