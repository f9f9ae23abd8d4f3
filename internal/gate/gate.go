// Package gate is the crossing between C and Go, in both directions and for both builds. gate.h
// is the way in and Call the way out. docs/direct-calls.md gives the reasons and the rules.
package gate

// #cgo direct CFLAGS: -DXTC_GATE_DIRECT
import "C"
