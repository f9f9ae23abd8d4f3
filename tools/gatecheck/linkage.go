package main

import "debug/elf"

// checkLinkage checks the work of the gate's linker scripts.
func checkLinkage(lib *library) (found faults) {
	for _, constructor := range lib.pointees(lib.ctors) {
		if lib.isGo(constructor) {
			found = append(found, fault{problem: "the constructor " + constructor.name + " would start the runtime"})
		}
	}
	if lib.machine == elf.EM_X86_64 && !gateNamesSlot(lib) {
		found = append(found, fault{problem: "runtime.tlsg does not lie on xtc_gate_slot"})
	}
	return found
}

// gateNamesSlot reports whether the variable that the gate stores to is Go's TLS slot.
func gateNamesSlot(lib *library) bool {
	slot, hasSlot := lib.byName["runtime.tlsg"]
	name, hasName := lib.byName["xtc_gate_slot"]
	return hasSlot && hasName && slot.Value == name.Value
}
