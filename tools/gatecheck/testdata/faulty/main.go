// A library in which each export breaks one rule of direct calls, unless its name starts with "good".
package main

// #cgo direct CFLAGS: -DXTC_GATE_DIRECT
// #include "faulty.h"
import "C"

import (
	"math"
	"math/bits"
	"os"
	"sync"
	"sync/atomic"

	"xtcprob/internal/gate"
	"xtcprob/tools/gatecheck/testdata/faulty/asm"
)

var (
	zeroed  atomic.Int64
	laidOut = []int{2, 3, 5, 7}
	escaped *int
	hook    = func(n int) int { return n }
	lock    sync.Mutex
)

//export good_variables
func good_variables(n int) int {
	return int(zeroed.Add(1)) + laidOut[n] + bits.OnesCount(uint(n))
}

//export good_switch
func good_switch(n, x int) int {
	switch n {
	case 0:
		return x + 3
	case 1:
		return x * 5
	case 2:
		return x ^ 7
	case 3:
		return x >> 2
	case 4:
		return x << 3
	case 5:
		return x / 11
	case 6:
		return x | 13
	case 7:
		return x & 17
	case 8:
		return -x
	}
	return 0
}

//export good_c
func good_c() { gate.Call(C.small_frame, nil, 0, 0) }

//export good_stack
func good_stack(n int) byte { return shallow(n) }

//export allocates
func allocates(n int) { escaped = &n }

//export locks
func locks() { lock.Lock() }

//export calls_cgo
func calls_cgo() { C.small_frame(nil, 0, 0) }

//export behind_tail_jump
func behind_tail_jump() { asm.JumpToGo() }

//export calls_value
func calls_value(n int) int { return hook(n) }

//export jumps_to_register
func jumps_to_register(to uintptr) { asm.JumpTo(to) }

//export switches_stack
func switches_stack(to uintptr) { asm.SetStack(to) }

//export reads_standard
func reads_standard() int { return len(os.Args) }

//export fuses
func fuses(x, y, z float64) float64 { return math.FMA(x, y, z) }

//export recurses
func recurses(n int) int { return fibonacci(n) }

//export deep_in_go
func deep_in_go(n int) byte { return deep(n) }

//export deep_in_c
func deep_in_c() { gate.Call(C.large_frame, nil, 0, 0) }

func fibonacci(n int) int {
	if n < 2 {
		return n
	}
	return fibonacci(n-1) + fibonacci(n-2)
}

// Neither of these two frames is above the limit, but their sum is.
//
//go:noinline
func deep(n int) byte {
	var frame [2500]byte
	frame[n] = shallow(n)
	return frame[n/2]
}

//go:noinline
func shallow(n int) byte {
	var frame [2000]byte
	frame[n] = 1
	return frame[n/2]
}
