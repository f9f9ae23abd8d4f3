// A library with the references that prune must keep intact, and the panics that it must not.
package main

// #cgo direct CFLAGS: -DXTC_GATE_DIRECT
// #include "../../../../internal/gate/gate.h"
import "C"

import "errors"

func main() {}

var (
	primes  = []int{2, 3, 5, 7}
	names   = []string{"zero", "one", "two", "three"}
	failure = errors.New("failure")
)

//export xtc_index
func xtc_index(n int) int { return primes[n] + len(names[n]) + int(names[n][0]) }

//export xtc_divide
func xtc_divide(n int) int { return 12 / n }

//export xtc_panic
func xtc_panic(n int) int {
	if n == 0 {
		panic(failure)
	}
	return n
}

// The compiler makes a table of addresses from this switch.
//
//export xtc_switch
func xtc_switch(n int) int {
	switch n {
	case 0:
		return primes[3]
	case 1:
		return primes[2] + 10
	case 2:
		return primes[1] * 100
	case 3:
		return xtc_divide(primes[0])
	case 4:
		return -primes[1]
	case 5:
		return primes[2] << primes[0]
	case 6:
		return len(names[3]) * 11
	case 7:
		return primes[3] * primes[3]
	}
	return 0
}

// A type switch reads the descriptors' hashes, and compares their addresses.
//
//go:noinline
func kindOf(value any) int {
	switch value.(type) {
	case *int:
		return 1
	case *string:
		return 2
	}
	return 3
}

//export xtc_types
func xtc_types(int) int { return 100*kindOf(&primes[0]) + 10*kindOf(&names[0]) + kindOf(&primes) }
