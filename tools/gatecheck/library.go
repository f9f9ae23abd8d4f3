package main

import (
	"cmp"
	"debug/buildinfo"
	"debug/elf"
	"errors"
	"slices"
	"sort"
	"strings"
)

// A span is a range of addresses.
type span struct{ start, end uint64 }

func (s span) contains(address uint64) bool { return s.start <= address && address < s.end }

// A symbol is a function or a piece of data.
type symbol struct {
	span
	name     string
	function bool
	variable bool // writable once the library is loaded
}

// A library is what the ELF file says, apart from its instructions.
type library struct {
	machine  elf.Machine
	module   string
	symbols  []*symbol // by address
	byName   map[string]elf.Symbol
	pointers map[uint64]uint64 // what the loader stores at an address, if it points into the library
	goText   span
	got      span
	ctors    span
}

func openLibrary(path string) (*library, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return nil, err
	}
	lib := &library{
		machine: file.Machine,
		module:  info.Main.Path,
		got:     sectionSpan(file, ".got"),
		ctors:   sectionSpan(file, ".init_array"),
	}
	if err := lib.readSymbols(file); err != nil {
		return nil, err
	}
	lib.goText = span{lib.byName["runtime.text"].Value, lib.byName["runtime.etext"].Value}
	if exports := lib.exports(); len(exports) == 0 || !lib.isGo(exports[0].body) {
		return nil, errors.New("found no exported Go function")
	}
	lib.pointers, err = readPointers(file)
	return lib, err
}

func sectionSpan(file *elf.File, name string) span {
	if s := file.Section(name); s != nil {
		return span{s.Addr, s.Addr + s.Size}
	}
	return span{}
}

func (lib *library) readSymbols(file *elf.File) error {
	symbols, err := file.Symbols()
	lib.byName = make(map[string]elf.Symbol, len(symbols))
	for _, s := range symbols {
		lib.byName[s.Name] = s
		kind := elf.ST_TYPE(s.Info)
		if s.Size == 0 || s.Value == 0 || int(s.Section) >= len(file.Sections) || kind != elf.STT_FUNC && kind != elf.STT_OBJECT {
			continue
		}
		section := file.Sections[s.Section]
		lib.symbols = append(lib.symbols, &symbol{
			span:     span{s.Value, s.Value + s.Size},
			name:     strings.TrimSuffix(s.Name, ".abi0"),
			function: kind == elf.STT_FUNC,
			variable: section.Flags&elf.SHF_WRITE != 0 && !strings.HasPrefix(section.Name, ".data.rel.ro"),
		})
	}
	slices.SortStableFunc(lib.symbols, func(a, b *symbol) int { return cmp.Compare(a.start, b.start) })
	return err
}

// at returns the symbol that holds the address, or nil.
func (lib *library) at(address uint64) *symbol {
	i := sort.Search(len(lib.symbols), func(i int) bool { return lib.symbols[i].start > address })
	if i > 0 && lib.symbols[i-1].contains(address) {
		return lib.symbols[i-1]
	}
	return nil
}

// pointees returns the symbols to which the words of s point when the library is loaded.
func (lib *library) pointees(s span) (found []*symbol) {
	for address := s.start; address < s.end; address += wordSize {
		if target := lib.at(lib.pointers[address]); target != nil {
			found = append(found, target)
		}
	}
	return found
}

func (lib *library) isGo(function *symbol) bool { return lib.goText.contains(function.start) }

// isStandard reports whether s belongs to the runtime or the standard library, whose import paths
// have no dot in their first element. Labels of assembly and the compiler's helpers have no path.
func (lib *library) isStandard(s *symbol) bool {
	name, _, _ := strings.Cut(s.name, "[")
	root, _, hasSlash := strings.Cut(name, "/")
	if !hasSlash {
		root, _, _ = strings.Cut(name, ".")
	}
	return root != name && root != "main" && root != lib.module && !strings.ContainsAny(root, ".:")
}

// An export is a Go function that C can call.
type export struct {
	name string
	stub *symbol // nil if link-time optimisation has inlined it
	body *symbol
}

func (lib *library) exports() (found []export) {
	for _, s := range lib.symbols {
		if rest, ok := strings.CutPrefix(s.name, "_cgoexp_"); ok && s.function {
			_, name, _ := strings.Cut(rest, "_")
			found = append(found, export{name, lib.at(lib.byName[name].Value), s})
		}
	}
	slices.SortFunc(found, func(a, b export) int { return cmp.Compare(a.name, b.name) })
	return found
}
