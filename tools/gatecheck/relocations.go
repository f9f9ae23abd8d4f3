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

// readPointers returns each address at which the loader stores a pointer into the library itself,
// with that pointer.
func readPointers(file *elf.File) (map[uint64]uint64, error) {
	relative := uint32(elf.R_X86_64_RELATIVE)
	if file.Machine == elf.EM_AARCH64 {
		relative = uint32(elf.R_AARCH64_RELATIVE)
	}
	pointers := map[uint64]uint64{}
	for _, section := range file.Sections {
		if section.Type != elf.SHT_RELA && section.Type != packedRelocations {
			continue
		}
		words := make([]uint64, section.Size/wordSize)
		if err := binary.Read(section.Open(), file.ByteOrder, words); err != nil {
			return nil, err
		}
		if section.Type == packedRelocations {
			for _, address := range unpack(words) {
				pointer, err := wordAt(file, address)
				if err != nil {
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

func wordAt(file *elf.File, address uint64) (uint64, error) {
	for _, segment := range file.Progs {
		if offset := address - segment.Vaddr; segment.Type == elf.PT_LOAD && offset < segment.Filesz {
			var word [wordSize]byte
			_, err := segment.ReadAt(word[:], int64(offset))
			return file.ByteOrder.Uint64(word[:]), err
		}
	}
	return 0, io.ErrUnexpectedEOF
}
