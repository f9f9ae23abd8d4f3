package main

// #include "capi.h"
import "C"

import (
	"unsafe"

	"xtcprob/internal/errs"
)

// Option and info structs begin with their size, so that a release can append fields. A caller's
// struct may be from any release: nothing beyond its size is ever read or written.

// The sizes of release 1.0 are where its last fields end. A shorter struct was never released.
const (
	firstBloomOptsSize = unsafe.Offsetof(C.xtc_bloom_opts_t{}.flags) + 4
	firstHLLOptsSize   = unsafe.Offsetof(C.xtc_hll_opts_t{}.reserved) + 4
	firstBloomInfoSize = unsafe.Offsetof(C.xtc_bloom_info_t{}.reserved) + 4
	firstHLLInfoSize   = unsafe.Offsetof(C.xtc_hll_info_t{}.exact) + 4
)

// sized returns the bytes of a caller's struct, and how many of them are whole fields that we know.
// Every field after the first release's is a word.
func sized[Struct any](theirs *Struct, firstSize uintptr) (all []byte, known uintptr, ok bool) {
	if theirs == nil {
		return nil, 0, false
	}
	all, ok = asArray[byte](unsafe.Pointer(theirs), *(*C.size_t)(unsafe.Pointer(theirs)))
	if !ok || uintptr(len(all)) < firstSize {
		return nil, 0, false
	}
	later := min(uintptr(len(all)), unsafe.Sizeof(*theirs)) - firstSize
	return all, firstSize + later - later%C.sizeof_size_t, true
}

func bytesOf[Struct any](ours *Struct) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(ours)), unsafe.Sizeof(*ours))
}

// readSized copies a caller's options into ours, whose other fields stay zero. Options that set a
// field we do not know are from a newer release.
func readSized[Struct any](ours, theirs *Struct, firstSize uintptr) errs.Code {
	all, known, ok := sized(theirs, firstSize)
	if !ok {
		return errs.Invalid
	}
	for _, b := range all[known:] {
		if b != 0 {
			return errs.Version
		}
	}
	copy(bytesOf(ours), all[:known])
	return errs.OK
}

// writeSized fills in the fields that the caller's struct has, other than its size.
func writeSized[Struct any](theirs, ours *Struct, firstSize uintptr) errs.Code {
	all, known, ok := sized(theirs, firstSize)
	if !ok {
		return errs.Invalid
	}
	copy(all[C.sizeof_size_t:known], bytesOf(ours)[C.sizeof_size_t:])
	return errs.OK
}
