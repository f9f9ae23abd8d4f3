package main

import (
	"debug/elf"
	"encoding/binary"
	"io"
)

const (
	wordSize = 8
	// packedRelocations is SHT_RELR, the type of section that -z pack-relative-relocs makes.
	packedRelocations elf.SectionType = 19
)

// readPointers returns each address that holds a pointer into the file itself once it is loaded,
// with that pointer.
func readPointers(file *elf.File) (map[uint64]uint64, error) {
	if file.Type == elf.ET_EXEC {
		return readFixedPointers(file)
	}
	relative := uint32(elf.R_X86_64_RELATIVE)
	if file.Machine == elf.EM_AARCH64 {
		relative = uint32(elf.R_AARCH64_RELATIVE)
	}
	pointers := map[uint64]uint64{}
	for _, section := range file.Sections {
		if section.Type != elf.SHT_RELA && section.Type != packedRelocations {
			continue
		}
		words, err := readWords(file, section)
		if err != nil {
			return nil, err
		}
		if section.Type == packedRelocations {
			for _, address := range unpack(words) {
				var pointer uint64
				if err := readAt(file, address, &pointer); err != nil {
					return nil, err
				}
				pointers[address] = pointer
			}
			continue
		}
		for ; len(words) >= 3; words = words[3:] {
			if address, info, addend := words[0], words[1], words[2]; elf.R_TYPE64(info) == relative {
				pointers[address] = addend
			}
		}
	}
	return pointers, nil
}

// readFixedPointers serves a program at a fixed address, which has no relocations to mark its
// pointers. It returns every word of the sections that would have had them.
func readFixedPointers(file *elf.File) (map[uint64]uint64, error) {
	pointers := map[uint64]uint64{}
	for _, section := range file.Sections {
		if section.Flags&elf.SHF_WRITE == 0 || section.Type == elf.SHT_NOBITS {
			continue
		}
		words, err := readWords(file, section)
		if err != nil {
			return nil, err
		}
		for i, word := range words {
			pointers[section.Addr+uint64(i)*wordSize] = word
		}
	}
	return pointers, nil
}

func readWords(file *elf.File, section *elf.Section) ([]uint64, error) {
	words := make([]uint64, section.Size/wordSize)
	return words, binary.Read(section.Open(), file.ByteOrder, words)
}

// unpack lists packed relocations: an even word is an address, an odd one a bitmap of the next 63.
func unpack(words []uint64) (addresses []uint64) {
	var next uint64
	for _, word := range words {
		if word&1 == 0 {
			addresses = append(addresses, word)
			next = word + wordSize
			continue
		}
		for bit := 1; bit < 64; bit++ {
			if word>>bit&1 != 0 {
				addresses = append(addresses, next)
			}
			next += wordSize
		}
	}
	return addresses
}

// readAt fills value, which has a fixed size, from the loaded image.
func readAt(file *elf.File, address uint64, value any) error {
	for _, segment := range file.Progs {
		if offset := address - segment.Vaddr; segment.Type == elf.PT_LOAD && offset < segment.Filesz {
			return binary.Read(io.NewSectionReader(segment, int64(offset), int64(segment.Filesz)), file.ByteOrder, value)
		}
	}
	return io.ErrUnexpectedEOF
}
