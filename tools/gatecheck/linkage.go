package main

import "debug/elf"

// checkLinkage checks the work of the gate's linker scripts.
func checkLinkage(lib *library) (found faults) {
	for _, constructor := range lib.pointees(lib.ctors) {
		if lib.isGo(constructor) {
			found = append(found, fault{problem: "the constructor " + constructor.name + " would start the runtime"})
		}
	}
	if lib.machine == elf.EM_X86_64 && !slotHoldsGate(lib) {
		found = append(found, fault{problem: "runtime.tlsg does not lie on the initialised xtc_gate_slot"})
	}
	return found
}

// slotHoldsGate reports whether a new thread finds the stand-in goroutine in Go's TLS slot.
func slotHoldsGate(lib *library) bool {
	slot, hasSlot := lib.byName["runtime.tlsg"]
	g, hasG := lib.byName["xtc_gate_g"]
	address := lib.tlsImage.start + slot.Value
	return hasSlot && hasG && lib.tlsImage.contains(address) && lib.pointers[address] == g.Value
}
