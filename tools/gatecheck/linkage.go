package main

import (
	"debug/elf"
	"fmt"
	"strings"
)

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
	if names := unlistedFunctions(lib); len(names) > 0 {
		some := strings.Join(names[:min(len(names), 5)], ", ")
		found = append(found, fault{problem: fmt.Sprintf("%d unlisted functions of the runtime remain, such as %s", len(names), some)})
	}
	return found
}

func unlistedFunctions(lib *library) (names []string) {
	for _, s := range lib.symbols {
		if s.function && lib.isStandard(s) && !standardFunctions.has(s) {
			names = append(names, s.name)
		}
	}
	return names
}

func slotHoldsGoroutine(lib *library) bool {
	slot, hasSlot := lib.byName["runtime.tlsg"]
	goroutine, hasGoroutine := lib.byName["xtc_gate_g"]
	initial := lib.tls.start + slot.Value
	return hasSlot && hasGoroutine && lib.tls.contains(initial) && lib.pointers[initial] == goroutine.Value
}
