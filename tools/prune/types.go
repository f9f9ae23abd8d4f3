package main

import (
	"debug/elf"
	"slices"
	"strings"
)

// nameTypes gives a symbol to each place in the types' descriptors that something points to. Go has
// one symbol for them all, so a panic with a string would keep every type. Compiled code takes only
// a descriptor's address: the compiler knows its fields.
func (o *object) nameTypes() {
	named := map[uint64]*symbol{}
	for _, s := range o.loadedSections() {
		var bias int64
		if s.isCode() && o.machine() == elf.EM_X86_64 {
			bias = -displacementSize
		}
		for i, r := range s.relocations {
			if r.symbol.name != "type:*" && r.symbol.name != "typerel.*" {
				continue
			}
			start := r.target() - uint64(bias)
			if named[start] == nil {
				named[start] = o.add(&symbol{name: "type:", section: r.symbol.section, Sym64: elf.Sym64{Value: start}})
			}
			s.relocations[i].symbol, s.relocations[i].addend = named[start], bias
		}
	}
}

// clearPointersOfTypes clears the pointers in types, in interfaces' tables and in function values.
// Only the runtime and indirect calls follow them, and the checker allows neither. Of these three,
// only the tables have symbols with a size.
func (o *object) clearPointersOfTypes() {
	for _, s := range o.sections {
		if !s.isFilledByLoader() {
			continue
		}
		named := o.sizedSymbols(s)
		s.relocations = slices.DeleteFunc(s.relocations, func(r relocation) bool {
			holder := named.at(r.offset)
			return holder == nil || strings.HasPrefix(holder.name, "go:itab.")
		})
	}
}
