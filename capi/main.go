//go:build libc

// Package capi, built with -buildmode=c-shared and the tag libc, is the library. Each export checks its
// arguments, turns pointers into Go values and calls package bloom or hll.
// include/xtc_prob.h documents the exports.
package main

// #cgo CFLAGS: -DXTC_PROB_INTERNAL
// #cgo direct CFLAGS: -DXTC_GATE_DIRECT
// #include "capi.h"
import "C"

import (
	"xtcprob/internal/bloom"
	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/format"
	"xtcprob/internal/hashing"
	"xtcprob/internal/hll"
	"xtcprob/internal/keys"
)

func main() {}

// The exports pass these values between C and Go unchanged. Each line compiles only if its two
// constants are equal, because any other difference is out of the array's range.
func _() {
	var equal [1]struct{}

	_ = equal[errs.OK-C.XTC_OK]
	_ = equal[errs.Invalid-C.XTC_E_INVAL]
	_ = equal[errs.NoMemory-C.XTC_E_NOMEM]
	_ = equal[errs.Unsupported-C.XTC_E_NOSYS]
	_ = equal[errs.Range-C.XTC_E_RANGE]
	_ = equal[errs.Version-C.XTC_E_VERSION]
	_ = equal[errs.NotFound-C.XTC_E_NOTFOUND]
	_ = equal[errs.IO-C.XTC_E_IO]
	_ = equal[errs.Exists-C.XTC_E_EXIST]

	_ = equal[hashing.Default-C.XTC_PROB_HASH_DEFAULT]
	_ = equal[hashing.XXH3-C.XTC_PROB_HASH_XXH3]
	_ = equal[hashing.XXH128-C.XTC_PROB_HASH_XXH128]
	_ = equal[hashing.Murmur3-C.XTC_PROB_HASH_MURMUR3]
	_ = equal[hashing.FNV1a-C.XTC_PROB_HASH_FNV1A]

	_ = equal[estimate.Best-C.XTC_HLL_BEST]
	_ = equal[estimate.Classic-C.XTC_HLL_CLASSIC]
	_ = equal[estimate.PlusPlus-C.XTC_HLL_PLUSPLUS]
	_ = equal[estimate.SuperLogLog-C.XTC_HLL_SUPERLOGLOG]

	_ = equal[format.NoFault-C.XTC_FAULT_NONE]
	_ = equal[format.Foreign-C.XTC_FAULT_FOREIGN]
	_ = equal[format.CutShort-C.XTC_FAULT_CUT_SHORT]
	_ = equal[format.Trailing-C.XTC_FAULT_TRAILING]
	_ = equal[format.Damaged-C.XTC_FAULT_DAMAGED]
	_ = equal[format.Newer-C.XTC_FAULT_NEWER]

	_ = equal[keys.Spans-C.XTC_PROB_SPANS]
	_ = equal[keys.Fixed-C.XTC_PROB_FIXED]
	_ = equal[keys.Offsets32-C.XTC_PROB_OFFSETS32]
	_ = equal[keys.Offsets64-C.XTC_PROB_OFFSETS64]
	_ = equal[keys.IDs-C.XTC_PROB_IDS]

	_ = equal[bloom.Concurrent-C.XTC_PROB_CONCURRENT]
	_ = equal[bloom.Blocked-C.XTC_BLOOM_BLOCKED]
	_ = equal[bloom.Grow-C.XTC_BLOOM_GROW]
	_ = equal[bloom.Fingerprints-C.XTC_BLOOM_FINGERPRINTS]
	_ = equal[hll.Concurrent-C.XTC_PROB_CONCURRENT]
	_ = equal[hll.Sparse-C.XTC_HLL_SPARSE]
}
