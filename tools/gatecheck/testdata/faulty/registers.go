package main

// #include "faulty.h"
import "C"

import "runtime"

func main() {
	runtime.KeepAlive([]any{
		good_registers,
		allocates_per_key,
		takes_a_float,
		takes_four,
	})
}

//export good_registers
func good_registers(p *C.char, n C.size_t, m int) C.int { return C.int(*p) + C.int(n) + C.int(m) }

//export allocates_per_key
func allocates_per_key(n int) { escaped = &n }

//export takes_a_float
func takes_a_float(x float64) int { return int(x) }

//export takes_four
func takes_four(a, b, c, d int) int { return a + b + c + d }
