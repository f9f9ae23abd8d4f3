// Package capi, built with -buildmode=c-shared, is the library. Each export checks its
// arguments, turns pointers into Go values and calls package bloom or hll.
// include/xtc_prob.h documents the exports.
package main

// #cgo CFLAGS: -I${SRCDIR}/../include -DXTC_PROB_INTERNAL
// #cgo direct CFLAGS: -DXTC_GATE_DIRECT
import "C"

func main() {}
