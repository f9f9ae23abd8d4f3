package main

import (
	"cmp"
	"fmt"
	"slices"
)

// A walker visits once each function that an export can reach, and applies the rules to it.
type walker struct {
	*program
	initialisedBy   map[string]string  // by the name of a variable
	exportOf        map[*symbol]export // by stub and by register call
	gateFrame       int
	trampolineFrame int
	deepest         map[*symbol]chain
	path            []string
	faults          faults
}

// A chain is a sequence of calls, and the stack that they take together.
type chain struct {
	bytes int
	calls []string
}

func newWalker(p *program, initialisedBy map[string]string) *walker {
	w := &walker{
		program:       p,
		initialisedBy: initialisedBy,
		exportOf:      map[*symbol]export{},
		deepest:       map[*symbol]chain{},
	}
	for _, e := range p.exports() {
		w.exportOf[e.stub], w.exportOf[e.registerCall] = e, e
	}
	w.gateFrame = p.frameOf(gate)
	w.trampolineFrame = p.frameOf(trampoline + ".abi0")
	return w
}

func (p *program) frameOf(function string) int {
	if s := p.named(function); s != nil {
		return p.summarise(s).frame
	}
	return 0
}

// checkExport returns the export's worst-case stack in bytes, without what libc takes.
func (w *walker) checkExport(e export) int {
	worst := w.visit(cmp.Or(e.stub, e.body))
	if worst.bytes > stackLimit {
		problem := fmt.Sprintf("takes %d bytes of stack, above the limit of %d", worst.bytes, stackLimit)
		w.faults = append(w.faults, fault{problem, worst.calls})
	}
	return worst.bytes
}

// visit returns the deepest chain that starts at the function.
func (w *walker) visit(function *symbol) chain {
	if known, seen := w.deepest[function]; seen {
		if known.calls == nil {
			w.fail("recursion into %s leaves the stack without a bound", function.name)
		}
		return known
	}
	w.deepest[function] = chain{}
	w.path = append(w.path, function.name)
	code := w.summarise(function)
	w.checkVariables(code)
	var callees []*symbol
	entry := w.isEntry(w.exportOf[function]) && w.isGo(function)
	if entry {
		w.checkInstructions(function, code)
		callees = w.calleesOfEntry(w.exportOf[function], code)
	} else if w.isGo(function) {
		w.checkInstructions(function, code)
		callees = w.calleesOfGo(code)
	} else {
		callees = w.calleesOfC(function, code)
	}
	var worst chain
	for _, callee := range callees {
		below := w.visit(callee)
		if w.isGo(function) && !w.isGo(callee) && !entry {
			below.bytes += w.trampolineFrame
		} else if callee == w.exportOf[function].body {
			below.bytes += w.gateFrame
		}
		if below.bytes > worst.bytes {
			worst = below
		}
	}
	w.path = w.path[:len(w.path)-1]
	step := fmt.Sprintf("%s (%d)", function.name, code.frame)
	w.deepest[function] = chain{code.frame + worst.bytes, append([]string{step}, worst.calls...)}
	return w.deepest[function]
}

func (w *walker) calleesOfGo(code summary) (callees []*symbol) {
	for _, target := range code.targets {
		switch callee := w.at(target); {
		case callee != nil && callee.name == trap:
		case callee == nil || !w.isGo(callee):
			w.fail("branches to %#x, which is in no Go function", target)
		case w.isEntry(w.exportOf[callee]):
			w.fail("calls the entry %s, which has C's convention", callee.name)
		case w.isStandard(callee) && !standardFunctions.has(callee):
			w.fail("calls %s, which is not known to work without the runtime", callee.name)
		default:
			callees = append(callees, callee)
		}
	}
	// Go holds the address of a C function only to hand it to the trampoline.
	for _, r := range code.references {
		if callee := w.at(w.pointers[r.address]); callee != nil && callee.function && w.isOurC(callee) {
			callees = append(callees, callee)
		}
	}
	return callees
}

func (lib *library) isOurC(function *symbol) bool {
	return lib.text.contains(function.start) && !lib.isGo(function)
}

// calleesOfC follows C as far as the edge of the library.
func (w *walker) calleesOfC(function *symbol, code summary) (callees []*symbol) {
	for _, r := range code.references {
		w.checkCrossing(w.at(r.address))
	}
	for _, target := range code.targets {
		callee := w.at(target)
		w.checkCrossing(callee)
		switch {
		case callee == nil || target != callee.start: // libc, or the way back from a function's cold part
		case callee.name == gate && w.exportOf[function].body != nil:
			callees = append(callees, w.exportOf[function].body)
		case w.isGo(callee):
			w.checkRegisterCall(function, callee)
			callees = append(callees, callee)
		case w.isOurC(callee):
			callees = append(callees, callee)
		}
	}
	return callees
}

// fail records a fault of the function being visited, once.
func (w *walker) fail(format string, args ...any) {
	f := fault{fmt.Sprintf(format, args...), slices.Clone(w.path)}
	same := func(other fault) bool { return other.problem == f.problem && slices.Equal(other.path, f.path) }
	if !slices.ContainsFunc(w.faults, same) {
		w.faults = append(w.faults, f)
	}
}
