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
	if function.name == trampoline {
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
		} else if setter := w.initialisedBy[s.name]; setter != "" {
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

// checkRegisterCall checks a call from C straight to a Go function, which only the gate's function
// for that export may make.
func (w *walker) checkRegisterCall(caller, callee *symbol) {
	if from := w.exportOf[caller]; caller != from.registerCall || callee.name != "main."+from.name {
		w.fail("calls the Go function %s, not through the gate", callee.name)
	} else if w.signatures != nil && !w.signatures[callee.name].fitsRegisters() {
		w.fail("passes up to %d integers in registers, which does not suit %s", registerArguments, callee.name)
	}
}

// calleesOfEntry checks an entry, which runs with C's registers and none of the gate's work done.
func (w *walker) calleesOfEntry(e export, code summary) (callees []*symbol) {
	for _, in := range w.within(e.stub.span) {
		if problem := w.unfitForEntry(in); problem != "" {
			w.fail("an entry %s: %v", problem, in)
		}
	}
	for _, target := range code.targets {
		if callee := w.functionAt(target); callee != nil && callee == e.registerCall {
			callees = append(callees, callee)
		} else {
			w.fail("an entry branches to %#x, which is not its own register call", target)
		}
	}
	return callees
}

// checkCrossing checks a symbol that C code uses.
func (w *walker) checkCrossing(s *symbol) {
	if s != nil && s.name == "crosscall2" {
		w.fail("enters Go through crosscall2, not through the gate")
	}
}
