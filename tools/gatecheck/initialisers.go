package main

import "strings"

// initialisedVariables maps each variable that a package's initialiser may set to that initialiser.
// "May set" is a store, or any hold on the variable's address. The standard library is left out,
// since all its variables are suspect anyway.
func initialisedVariables(p *program) map[*symbol]*symbol {
	reachedBy := map[*symbol]*symbol{}
	var reach func(s, initialiser *symbol)
	reachAll := func(symbols []*symbol, initialiser *symbol) {
		for _, s := range symbols {
			reach(s, initialiser)
		}
	}
	reach = func(s, initialiser *symbol) {
		if s == nil || reachedBy[s] != nil || p.isStandard(s) {
			return
		}
		if s.variable {
			reachedBy[s] = initialiser
			reachAll(p.pointees(s.span), initialiser)
		}
		if !s.function || !p.isGo(s) {
			return
		}
		reachedBy[s] = initialiser
		code := p.summarise(s)
		for _, target := range code.targets {
			reach(p.at(target), initialiser)
		}
		for _, r := range code.references {
			if !r.onlyRead {
				reach(p.at(r.address), initialiser)
			}
			// The word may point to a slice's array, or to the code of a function value.
			reach(p.at(p.pointers[r.address]), initialiser)
		}
	}
	for _, s := range p.symbols {
		if strings.HasSuffix(s.name, "..inittask") {
			for _, initialiser := range p.pointees(s.span) {
				reach(initialiser, initialiser)
			}
		}
	}
	return reachedBy
}
