package main

// #include "faulty.h"
import "C"

func main() {}

//export good_registers
//go:noinline
func good_registers(p *C.char, n C.size_t, m int) C.int { return C.int(*p) + C.int(n) + C.int(m) }

//export allocates_per_key
//go:noinline
func allocates_per_key(n int) { escaped = &n }

//export takes_a_float
//go:noinline
func takes_a_float(x float64) int { return int(x) }

//export takes_six
//go:noinline
func takes_six(a, b, c, d, e, f int) int { return a + b + c + d + e + f }
