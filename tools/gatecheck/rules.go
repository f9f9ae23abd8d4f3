package main

import "slices"

func (w *walker) checkInstructions(function *symbol, code summary) {
	reject := func(instructions []instruction, problem string) {
		for _, in := range instructions {
			w.fail("%s: %v", problem, in)
		}
	}
	reject(code.unreadable, "objdump cannot read an instruction")
	reject(code.fused, "a fused multiply-add rounds differently from other CPUs")
	reject(code.stackMoves, "moves the stack pointer by an unknown distance")
	if function.name == w.module+trampoline {
		return
	}
	reject(code.indirect, "an indirect call or jump hides its target")
	isOwnTable := func(r reference) bool {
		firstCase := w.pointers[r.address]
		return function.contains(firstCase) && firstCase != function.start
	}
	if !slices.ContainsFunc(code.references, isOwnTable) {
		reject(code.tableJumps, "an indirect call or jump hides its target")
	}
}

// checkVariables checks the variables that the code names, and those to which they point.
func (w *walker) checkVariables(code summary) {
	seen := map[*symbol]bool{}
	var check func(s *symbol)
	check = func(s *symbol) {
		if s == nil || !s.variable || seen[s] || safeVariables.has(s) {
			return
		}
		seen[s] = true
		if w.isStandard(s) {
			w.fail("uses %s, which the runtime's start-up may set", s.name)
		} else if setter := w.initialisedBy[s]; setter != "" {
			w.fail("uses %s, which %s may set", s.name, setter)
		} else {
			for _, pointee := range w.pointees(s.span) {
				check(pointee)
			}
		}
	}
	for _, r := range code.references {
		check(w.at(r.address))
	}
}

// checkRegisterCall checks a call from C straight to a Go function, which only an export's entry
// in the gate may make.
func (w *walker) checkRegisterCall(from export, callee *symbol) {
	registers := int(w.byName["xtc_gate_arguments."+from.name].Value)
	if callee.name != "main."+from.name {
		w.fail("calls the Go function %s, not through the gate", callee.name)
	} else if w.signatures != nil && !w.signatures[callee.name].fitsRegisters(registers) {
		w.fail("passes %d integers in registers, which does not suit %s", registers, callee.name)
	}
}

// checkCrossing checks a symbol that C code uses.
func (w *walker) checkCrossing(s *symbol) {
	if s != nil && s.name == "crosscall2" {
		w.fail("enters Go through crosscall2, not through the gate")
	}
}
