package main

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"sort"
	"strings"
)

// An object is a relocatable ELF file, with pointers in place of its tables' indexes.
type object struct {
	header   elf.Header64
	sections []*section // but for the tables of symbols, names and relocations
	symbols  []*symbol  // but for the null symbol
}

type section struct {
	elf.Section64
	name        string
	data        []byte
	relocations []relocation
	unwindTable *section // of a function: the linker keeps or drops the two together
}

type symbol struct {
	elf.Sym64
	name    string
	section *section // nil if it is undefined or absolute
	index   uint32
}

type relocation struct {
	offset uint64
	kind   uint32
	symbol *symbol
	addend int64
}

// Both CPUs have this byte order.
var order = binary.LittleEndian

func (o *object) machine() elf.Machine           { return elf.Machine(o.header.Machine) }
func (s *section) has(flag elf.SectionFlag) bool { return s.Flags&uint64(flag) != 0 }
func (s *section) isCode() bool                  { return s.has(elf.SHF_EXECINSTR) }
func (s *symbol) isFunction() bool               { return s.section != nil && s.section.isCode() }
func (s *symbol) isLocal() bool                  { return elf.ST_BIND(s.Info) == elf.STB_LOCAL }

// isFilledByLoader reports whether the section is for constants that may hold pointers.
func (s *section) isFilledByLoader() bool { return strings.HasPrefix(s.name, ".data.rel.ro") }

// target is the relocation's symbol and addend, as an offset in the symbol's section.
func (r relocation) target() uint64 { return r.symbol.Value + uint64(r.addend) }

func (o *object) add(s *symbol) *symbol {
	o.symbols = append(o.symbols, s)
	return s
}

// section returns the section of that name, or an empty one.
func (o *object) section(name string) *section {
	if i := slices.IndexFunc(o.sections, func(s *section) bool { return s.name == name }); i >= 0 {
		return o.sections[i]
	}
	return &section{}
}

// loadedSections lists the code and the data, but for what is thread-local.
func (o *object) loadedSections() []*section {
	return slices.DeleteFunc(slices.Clone(o.sections), func(s *section) bool {
		return !s.has(elf.SHF_ALLOC) || s.has(elf.SHF_TLS)
	})
}

// A symbolList holds symbols of one section, by address.
type symbolList []*symbol

func (o *object) sizedSymbols(in *section) (list symbolList) {
	for _, s := range o.symbols {
		if s.section == in && s.Size > 0 {
			list = append(list, s)
		}
	}
	slices.SortStableFunc(list, func(a, b *symbol) int { return cmp.Compare(a.Value, b.Value) })
	return list
}

// from returns the symbols that end after the offset.
func (list symbolList) from(offset uint64) symbolList {
	return list[sort.Search(len(list), func(i int) bool { return list[i].Value+list[i].Size > offset }):]
}

// at returns the symbol that holds the offset, or nil.
func (list symbolList) at(offset uint64) *symbol {
	if rest := list.from(offset); len(rest) > 0 && rest[0].Value <= offset {
		return rest[0]
	}
	return nil
}

func readObject(path string) (*object, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	o := &object{}
	_, err = binary.Decode(file, order, &o.header)
	if err != nil || elf.Type(o.header.Type) != elf.ET_REL {
		return nil, errors.New(path + " is not an object file")
	}
	headers := decode[elf.Section64](file[o.header.Shoff:][:o.header.Shnum*o.header.Shentsize])
	contents := func(h elf.Section64) []byte { return file[h.Off:][:h.Size:h.Size] }
	nameAt := func(table, offset uint32) string {
		name, _, _ := bytes.Cut(contents(headers[table])[offset:], []byte{0})
		return string(name)
	}

	byIndex := map[uint32]*section{}
	var symbolTable elf.Section64
	for i, h := range headers {
		switch kind := elf.SectionType(h.Type); kind {
		case elf.SHT_SYMTAB:
			symbolTable = h
		case elf.SHT_NULL, elf.SHT_STRTAB, elf.SHT_RELA:
		default:
			s := &section{Section64: h, name: nameAt(uint32(o.header.Shstrndx), h.Name)}
			if kind != elf.SHT_NOBITS {
				s.data = contents(h)
			}
			o.sections, byIndex[uint32(i)] = append(o.sections, s), s
		}
	}
	for _, s := range decode[elf.Sym64](contents(symbolTable))[1:] {
		o.add(&symbol{Sym64: s, name: nameAt(symbolTable.Link, s.Name), section: byIndex[uint32(s.Shndx)]})
	}
	for _, h := range headers {
		if elf.SectionType(h.Type) != elf.SHT_RELA {
			continue
		}
		s := byIndex[h.Info]
		for _, r := range decode[elf.Rela64](contents(h)) {
			s.relocations = append(s.relocations, relocation{r.Off, elf.R_TYPE64(r.Info), o.symbols[elf.R_SYM64(r.Info)-1], r.Addend})
		}
	}
	return o, nil
}

func decode[T any](data []byte) []T {
	table := make([]T, len(data)/binary.Size(new(T)))
	binary.Decode(data, order, table) // It cannot fail: the table was sized for the data.
	return table
}
