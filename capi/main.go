// Package capi, built with -buildmode=c-shared, is the library. Each export checks its
// arguments, turns pointers into Go values and calls a core. include/xtc_prob.h documents them.
package main

// #cgo CFLAGS: -I${SRCDIR}/../include
// #cgo direct CFLAGS: -DXTC_GATE_DIRECT
import "C"

func main() { keepRegisterCalls() }
