package main

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"os"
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
	file         *elf.File
	machine      elf.Machine
	fixedAddress bool      // not position-independent
	symbols      []*symbol // by address
	byName       map[string]elf.Symbol
	pointers     map[uint64]uint64    // what the loader stores at an address, if it points into the library
	signatures   map[string]signature // of package main's functions, if the file has debug information
	text         span                 // the library's own code, in a program that holds more
	goParts      []span               // Go's code and variables
	got          span
	ctors        span
	tls          span // the initial values of thread-local variables
}

func openLibrary(path string) (*library, error) {
	contents, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := elf.NewFile(bytes.NewReader(contents))
	if err != nil {
		return nil, err
	}
	lib := &library{
		file:         file,
		machine:      file.Machine,
		fixedAddress: file.Type == elf.ET_EXEC,
		got:          sectionSpan(file, ".got"),
		ctors:        sectionSpan(file, ".init_array"),
		tls:          sectionSpan(file, ".tdata"),
	}
	if err := lib.readSymbols(file); err != nil {
		return nil, err
	}
	lib.text = lib.between("xtc_gate_text", "xtc_go_etext")
	for _, part := range []string{"text", "data", "bss"} {
		lib.goParts = append(lib.goParts, lib.between("xtc_go_"+part, "xtc_go_e"+part))
	}
	if exports := lib.exports(); len(exports) == 0 || !lib.text.contains(exports[0].body.start) {
		return nil, errors.New("found no exported Go function")
	}
	lib.signatures, err = readSignatures(file)
	if err != nil {
		return nil, err
	}
	lib.pointers, err = readPointers(file)
	return lib, err
}

func (lib *library) between(start, end string) span {
	return span{lib.byName[start].Value, lib.byName[end].Value}
}

// named returns the symbol of that name, or nil.
func (lib *library) named(name string) *symbol { return lib.at(lib.byName[name].Value) }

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

// functionAt returns the function that starts at the address, or nil.
func (lib *library) functionAt(address uint64) *symbol {
	if s := lib.at(address); s != nil && s.function && s.start == address {
		return s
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

func (lib *library) isGo(s *symbol) bool {
	return slices.ContainsFunc(lib.goParts, func(part span) bool { return part.contains(s.start) })
}

// isStandard reports whether s belongs to the runtime or the standard library, whose import paths
// have no dot in their first element. Labels of assembly and the compiler's helpers have no path.
func (lib *library) isStandard(s *symbol) bool {
	name, _, _ := strings.Cut(s.name, "[")
	root, _, hasSlash := strings.Cut(name, "/")
	if !hasSlash {
		root, _, _ = strings.Cut(name, ".")
	}
	return lib.isGo(s) && root != name && root != "main" && root != module && !strings.ContainsAny(root, ".:")
}

// An export is a Go function that C can call.
type export struct {
	name         string
	stub         *symbol // what C calls: cgo's stub, the register call, or an entry
	registerCall *symbol // the gate's function that passes the arguments in registers, if it has one
	body         *symbol // cgo's wrapper, which takes the arguments in a frame
}

// isEntry reports whether the export is Go assembly that C calls directly.
func (lib *library) isEntry(e export) bool { return e.stub != nil && lib.isGo(e.stub) }

func (lib *library) exports() (found []export) {
	for _, s := range lib.symbols {
		if rest, ok := strings.CutPrefix(s.name, "_cgoexp_"); ok && s.function {
			_, name, _ := strings.Cut(rest, "_")
			found = append(found, export{name, lib.named(name), lib.named(registerCallPrefix + name), s})
		}
	}
	slices.SortFunc(found, func(a, b export) int { return cmp.Compare(a.name, b.name) })
	return found
}
