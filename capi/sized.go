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
