package main

// #include "faulty.h"
import "C"

//export good_entry
//go:noinline
func good_entry(n int) {}

//export entry_sets_bx
//go:noinline
func entry_sets_bx(n int) {}

//export entry_sets_r12b
//go:noinline
func entry_sets_r12b(n int) {}

//export entry_multiplies
//go:noinline
func entry_multiplies(n int) {}

//export entry_runs_cpuid
//go:noinline
func entry_runs_cpuid(n int) {}

//export entry_has_frame
//go:noinline
func entry_has_frame(n int) {}

//export entry_jumps_to_go
//go:noinline
func entry_jumps_to_go(n int) {}

//export entry_jumps_astray
//go:noinline
func entry_jumps_astray(n int) {}

//export entry_jumps_blindly
//go:noinline
func entry_jumps_blindly(n int) {}

//export entry_reads_filled
//go:noinline
func entry_reads_filled(n int) {}

//export entry_hides_fault
//go:noinline
func entry_hides_fault(n int) { escaped = &n }
