package main

import (
	"fmt"
	"slices"
)

// A walker visits once each function that an export can reach, and applies the rules to it.
type walker struct {
	*program
	initialisedBy   map[*symbol]*symbol
	bodyOf          map[*symbol]*symbol // by stub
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

func newWalker(p *program) *walker {
	w := &walker{
		program:       p,
		initialisedBy: initialisedVariables(p),
		bodyOf:        map[*symbol]*symbol{},
		deepest:       map[*symbol]chain{},
	}
	for _, e := range p.exports() {
		w.bodyOf[e.stub] = e.body
	}
	if s := p.at(p.byName[p.module+trampoline+".abi0"].Value); s != nil {
		w.trampolineFrame = p.summarise(s).frame
	}
	return w
}

// checkExport returns the export's worst-case stack in bytes, without what libc takes.
func (w *walker) checkExport(e export) int {
	root := e.stub
	if root == nil {
		root = e.body
	}
	worst := w.visit(root)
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
	var callees []*symbol
	if w.isGo(function) {
		w.checkInstructions(function, code)
		w.checkVariables(code)
		callees = w.calleesOfGo(code)
	} else {
		callees = w.calleesOfC(function, code)
	}
	var worst chain
	for _, callee := range callees {
		below := w.visit(callee)
		if w.isGo(function) && !w.isGo(callee) {
			below.bytes += w.trampolineFrame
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
		case callee == nil || !w.isGo(callee):
			w.fail("branches to %#x, which is in no Go function", target)
		case deadEnds.has(callee):
		case w.isStandard(callee) && !standardFunctions.has(callee):
			w.fail("calls %s, which is not known to work without the runtime", callee.name)
		default:
			callees = append(callees, callee)
		}
	}
	// Go holds the address of a C function only to hand it to the trampoline.
	for _, r := range code.references {
		if callee := w.at(w.pointers[r.address]); callee != nil && callee.function && !w.isGo(callee) {
			callees = append(callees, callee)
		}
	}
	return callees
}

// calleesOfC follows C for its frames only, as far as the edge of the library.
func (w *walker) calleesOfC(function *symbol, code summary) (callees []*symbol) {
	if body := w.bodyOf[function]; body != nil {
		callees = append(callees, body)
	}
	for _, r := range code.references {
		w.checkCrossing(w.at(r.address))
	}
	for _, target := range code.targets {
		callee := w.at(target)
		w.checkCrossing(callee)
		// A jump into the middle of a function is the way back from its cold part.
		if callee != nil && !w.isGo(callee) && target == callee.start {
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
