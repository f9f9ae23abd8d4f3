package main

import (
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// displacementSize is the bytes of the distance that ends a call, a long jump or a lea on amd64.
// The distance counts from the end of the instruction.
const displacementSize = 4

// relocateBranches gives a relocation to each call, jump and address between functions, which Go's
// linker has resolved. Only a disassembler can tell where they are.
func (o *object) relocateBranches(path, objdump string) error {
	command := exec.Command(objdump, "--disassemble", "--disassemble-zeroes", "--wide", "--no-show-raw-insn", "--section=.text", path)
	command.Stderr = os.Stderr
	listing, err := command.Output()
	if err != nil {
		return fmt.Errorf("%s: %w", objdump, err)
	}
	text := o.section(".text")
	functions := o.sizedSymbols(text)
	relocated := map[uint64]bool{}
	for _, r := range text.relocations {
		relocated[r.offset] = true
	}

	var previous string
	for line := range strings.Lines(string(listing)) {
		label, next, _ := strings.Cut(strings.TrimSpace(line), ":\t")
		end, err := strconv.ParseUint(label, 16, 64)
		if err != nil {
			continue
		}
		instruction := previous
		previous = next
		target, ok := targetOf(instruction)
		if !ok {
			continue
		}
		site := end - displacementSize
		from, to := functions.at(end-1), functions.at(target)
		if from == to || relocated[site] {
			continue
		}
		if to == nil || int32(order.Uint32(text.data[site:])) != int32(target-end) {
			return fmt.Errorf("cannot move `%s`, which ends at %#x", instruction, end)
		}
		order.PutUint32(text.data[site:], 0) // Older releases of GNU ld add what they find here.
		addend := int64(target-to.Value) - displacementSize
		text.relocations = append(text.relocations, relocation{site, uint32(elf.R_X86_64_PC32), to, addend})
	}
	if len(text.relocations) == len(relocated) {
		return fmt.Errorf("cannot read the listing from %s, which must be GNU objdump", objdump)
	}
	return nil
}

// targetOf reads the "1f40" of an instruction that ends in "1f40 <name+0x20>".
func targetOf(instruction string) (address uint64, ok bool) {
	before, _, found := strings.Cut(instruction, " <")
	if !found {
		return 0, false
	}
	address, err := strconv.ParseUint(before[strings.LastIndex(before, " ")+1:], 16, 64)
	return address, err == nil
}
