package main

// #include "faulty.h"
import "C"

import "runtime"

func main() {
	runtime.KeepAlive([]any{
		good_registers,    // 3 arguments
		allocates_per_key, // 1 argument
		takes_a_float,     // 1 argument
		takes_four,        // 3 arguments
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
