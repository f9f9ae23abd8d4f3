// Package gate is the crossing between C and Go, in both directions and for both builds. gate.h and
// the folder direct are the way in, and Call the way out. docs/direct-calls.md gives the reasons
// and the rules.
package gate
