package main

import (
	"maps"
	"slices"
	"strings"
)

// initialisedVariables maps the name of each variable that a package's initialiser may set to a
// description of the code that would set it. "May set" is a store, or any hold on its address.
//
// An initialiser can call through function values and interfaces, and through the standard library,
// which is not followed. So every function that can be called indirectly counts as a part of one,
// and so does every address in read-only data. The standard library's own variables are left out,
// since all of them are suspect anyway.
func initialisedVariables(wholePath, objdump string) (map[string]string, error) {
	p, err := openProgram(wholePath, objdump)
	if err != nil {
		return nil, err
	}
	methods, err := p.readMethods()
	if err != nil {
		return nil, err
	}
	t := tracer{p, map[*symbol]string{}, map[*symbol]bool{}}
	for _, e := range p.exports() {
		t.entries[e.stub] = p.isEntry(e)
	}
	for _, s := range p.symbols {
		if strings.HasSuffix(s.name, "..inittask") {
			for _, initialiser := range p.pointees(s.span) {
				t.reach(initialiser, "the initialiser "+initialiser.name)
			}
		}
	}
	for _, function := range p.indirectlyCallable(methods) {
		t.reach(function, "an initialiser that calls "+function.name)
	}
	for _, address := range p.pointerAddresses() {
		if target := p.at(p.pointers[address]); target != nil && target.variable && p.goConstants().contains(address) {
			t.reach(target, "an initialiser that finds its address in read-only data")
		}
	}
	byName := map[string]string{}
	for _, s := range p.symbols {
		if s.variable && t.reachedBy[s] != "" {
			byName[s.name] = t.reachedBy[s]
		}
	}
	return byName, nil
}

// A tracer marks the functions that some code calls, and the variables that they may set.
type tracer struct {
	*program
	reachedBy map[*symbol]string
	entries   map[*symbol]bool // Go cannot call these. An initialiser names them only to keep them in the link.
}

func (t tracer) reach(s *symbol, origin string) {
	if s == nil || t.reachedBy[s] != "" || t.isStandard(s) || t.entries[s] {
		return
	}
	switch {
	case s.variable:
		t.reachedBy[s] = origin
		t.reachPointees(s, origin)
	case s.function && t.text.contains(s.start):
		t.reachedBy[s] = origin
		code := t.summarise(s)
		for _, target := range code.targets {
			t.reach(t.at(target), origin)
		}
		for _, r := range code.references {
			if used := t.at(r.address); !r.onlyRead {
				t.reach(used, origin)
			} else if used != nil && used.variable && !t.isStandard(used) {
				// One wide load can fetch any of the pointers in a struct.
				t.reachPointees(used, origin)
			}
		}
	}
}

func (t tracer) reachPointees(s *symbol, origin string) {
	for _, pointee := range t.pointees(s.span) {
		t.reach(pointee, origin)
	}
}

// indirectlyCallable lists the Go functions, outside the standard library, whose address some
// data holds or some Go code takes. Exports are left out: only C has a use for their addresses.
func (p *program) indirectlyCallable(methods []*symbol) []*symbol {
	found := slices.Clone(methods)
	note := func(address uint64) {
		if s := p.functionAt(address); s != nil && p.isGo(s) {
			found = append(found, s)
		}
	}
	for _, address := range p.pointerAddresses() {
		note(p.pointers[address])
	}
	for _, s := range p.symbols {
		if s.function && p.isGo(s) && !p.isStandard(s) {
			for _, r := range p.summarise(s).references {
				note(r.address)
			}
		}
	}
	for _, e := range p.exports() {
		found = slices.DeleteFunc(found, func(s *symbol) bool { return s == e.body })
	}
	return slices.DeleteFunc(found, func(s *symbol) bool { return s.name == "main.main" })
}

func (lib *library) pointerAddresses() []uint64 { return slices.Sorted(maps.Keys(lib.pointers)) }

// goConstants is Go's read-only data that holds pointers: types, function values and literals.
func (lib *library) goConstants() span { return lib.between("runtime.types", "runtime.etypes") }
