package main

import "debug/elf"

// checkLinkage checks the step that combines Go's archive with the gate.
func checkLinkage(lib *library) (found faults) {
	for _, constructor := range lib.pointees(lib.ctors) {
		if lib.isGo(constructor) {
			found = append(found, fault{problem: "the constructor " + constructor.name + " would start the runtime"})
		}
	}
	if lib.machine == elf.EM_X86_64 && !slotHoldsGoroutine(lib) {
		found = append(found, fault{problem: "runtime.tlsg does not start as the address of xtc_gate_g"})
	}
	return found
}

func slotHoldsGoroutine(lib *library) bool {
	slot, hasSlot := lib.byName["runtime.tlsg"]
	goroutine, hasGoroutine := lib.byName["xtc_gate_g"]
	initial := lib.tls.start + slot.Value
	return hasSlot && hasGoroutine && lib.tls.contains(initial) && lib.pointers[initial] == goroutine.Value
}
