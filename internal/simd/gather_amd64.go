package simd

import "sync/atomic"

// gathers is remembered because CPUID traps in a virtual machine.
var gathers atomic.Uint32

// HasFastGathers reports whether TestEights is worth calling. It runs wherever HasProbes is true.
func HasFastGathers() bool {
	if !HasProbes() {
		return false
	}
	if gathers.Load() == unknown {
		gathers.Store(cpuGathers())
	}
	return gathers.Load() == present
}

// TestEights looks hashes up in a classic filter of under 2^32 bits, eight at a time, and writes 1
// or 0 to results[i]. Their number is a positive multiple of eight.
//
//go:noescape
func TestEights(filter *Filter, hashes []uint64, results *byte) (hits int)
