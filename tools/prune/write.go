package main

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"os"
	"slices"
)

// The tables come first among the sections, so that the others can name them.
const nameTable, symbolTable, firstSection = 1, 2, 3

// A writer lays out an object. One table holds the names of both sections and symbols.
type writer struct {
	file    []byte
	headers []elf.Section64
	names   []byte
}

func (o *object) write(path string) error {
	w := writer{file: encode(o.header), headers: make([]elf.Section64, firstSection), names: []byte{0}}
	locals := slices.DeleteFunc(slices.Clone(o.symbols), func(s *symbol) bool { return !s.isLocal() })
	symbols := slices.Concat(locals, slices.DeleteFunc(slices.Clone(o.symbols), (*symbol).isLocal))
	for i, s := range symbols {
		s.index = uint32(i + 1)
	}

	indexesOf := map[*section][]uint32{}
	for _, s := range o.sections {
		indexesOf[s] = w.addSection(s)
	}
	table := make([]elf.Sym64, 1)
	for _, s := range symbols {
		s.Name = w.name(s.name)
		if s.section != nil {
			s.Shndx = uint16(indexesOf[s.section][0])
		}
		table = append(table, s.Sym64)
		if s.section != nil && s.section.unwindTable != nil && s.Size > 0 {
			w.addGroup(s, slices.Concat(indexesOf[s.section], indexesOf[s.section.unwindTable]))
			s.section.unwindTable = nil
		}
	}
	if len(w.headers) >= int(elf.SHN_LORESERVE) {
		return errors.New("too many symbols for one object file")
	}
	w.headers[symbolTable] = w.place(elf.Section64{Name: w.name(".symtab"), Type: uint32(elf.SHT_SYMTAB),
		Link: nameTable, Info: uint32(len(locals) + 1), Entsize: elf.Sym64Size}, encode(table))
	names := elf.Section64{Name: w.name(".strtab"), Type: uint32(elf.SHT_STRTAB)}
	w.headers[nameTable] = w.place(names, w.names)

	o.header.Shoff = w.place(elf.Section64{}, encode(w.headers)).Off
	o.header.Shnum, o.header.Shstrndx = uint16(len(w.headers)), nameTable
	copy(w.file, encode(o.header))
	return os.WriteFile(path, w.file, 0o644)
}

// addSection returns the index of the section, and that of its relocations if it has any.
func (w *writer) addSection(s *section) []uint32 {
	s.Name = w.name(s.name)
	index := w.add(s.Section64, s.data)
	if len(s.relocations) == 0 {
		return []uint32{index}
	}
	var table []byte
	for _, r := range s.relocations {
		for _, word := range [...]uint64{r.offset, elf.R_INFO(r.symbol.index, r.kind), uint64(r.addend)} {
			table = order.AppendUint64(table, word)
		}
	}
	header := elf.Section64{Name: w.name(".rela" + s.name), Type: uint32(elf.SHT_RELA),
		Link: symbolTable, Info: index, Entsize: uint64(binary.Size(elf.Rela64{}))}
	return []uint32{index, w.add(header, table)}
}

func (w *writer) addGroup(signature *symbol, members []uint32) {
	for _, index := range members {
		w.headers[index].Flags |= uint64(elf.SHF_GROUP)
	}
	const noFlags = 0
	header := elf.Section64{Name: w.name(".group"), Type: uint32(elf.SHT_GROUP), Link: symbolTable, Info: signature.index, Entsize: 4}
	w.add(header, encode(append([]uint32{noFlags}, members...)))
}

func (w *writer) add(header elf.Section64, data []byte) (index uint32) {
	w.headers = append(w.headers, w.place(header, data))
	return uint32(len(w.headers) - 1)
}

// place appends the data to the file, and returns the header with its position.
func (w *writer) place(header elf.Section64, data []byte) elf.Section64 {
	w.file = append(w.file, make([]byte, -len(w.file)&7)...)
	header.Off = uint64(len(w.file))
	if elf.SectionType(header.Type) != elf.SHT_NOBITS {
		header.Size = uint64(len(data))
	}
	w.file = append(w.file, data...)
	return header
}

func (w *writer) name(text string) (offset uint32) {
	offset = uint32(len(w.names))
	w.names = append(append(w.names, text...), 0)
	return offset
}

func encode(value any) []byte {
	data, _ := binary.Append(nil, order, value) // It cannot fail: ELF's structs have fixed sizes.
	return data
}
