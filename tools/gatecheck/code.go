package main

import (
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// An instruction is one line from objdump.
type instruction struct {
	address uint64
	text    string
}

func (in instruction) String() string {
	return fmt.Sprintf("`%s` at %#x", strings.Join(strings.Fields(in.text), " "), in.address)
}

// A reference is an instruction's use of a fixed address.
type reference struct {
	address  uint64
	onlyRead bool // false for a store, and for taking the address
}

// A summary is all that the rules need to know of a function, on any CPU.
type summary struct {
	frame      int // the sum of every step down of the stack pointer, so an upper bound
	function   span
	targets    []uint64 // of calls, and of jumps that leave the function
	references []reference
	tableJumps []instruction // indirect, in the form that a switch takes
	indirect   []instruction // any other indirect call or jump
	stackMoves []instruction // by an unknown distance
	fused      []instruction
	unreadable []instruction
}

func (s *summary) branch(target uint64, isCall bool) {
	if isCall || !s.function.contains(target) {
		s.targets = append(s.targets, target)
	}
}

// A program is a library with its instructions.
type program struct {
	*library
	instructions []instruction // by address
	decode       func(*program, span) summary
}

func openProgram(path, objdump string) (*program, error) {
	lib, err := openLibrary(path)
	if err != nil {
		return nil, err
	}
	p := &program{library: lib}
	switch lib.machine {
	case elf.EM_X86_64:
		p.decode = decodeAMD64
	case elf.EM_AARCH64:
		p.decode = decodeARM64
	default:
		return nil, fmt.Errorf("no direct calls on %v", lib.machine)
	}
	command := exec.Command(objdump, "--disassemble", "--wide", "--no-show-raw-insn", path)
	command.Stderr = os.Stderr
	listing, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", objdump, err)
	}
	for line := range strings.Lines(string(listing)) {
		label, text, _ := strings.Cut(strings.TrimSpace(line), ":\t")
		if address, err := strconv.ParseUint(label, 16, 64); err == nil {
			p.instructions = append(p.instructions, instruction{address, text})
		}
	}
	// A listing in another form would read as code that breaks no rule.
	if !slices.ContainsFunc(p.exports(), func(e export) bool { return len(p.summarise(e.body).targets) > 0 }) {
		return nil, fmt.Errorf("cannot read the listing from %s, which must be GNU objdump", objdump)
	}
	return p, nil
}

func (p *program) within(s span) []instruction {
	index := func(address uint64) int {
		return sort.Search(len(p.instructions), func(i int) bool { return p.instructions[i].address >= address })
	}
	return p.instructions[index(s.start):index(s.end)]
}

func (p *program) summarise(function *symbol) summary {
	s := p.decode(p, function.span)
	for i, r := range s.references {
		if p.got.contains(r.address) {
			s.references[i] = reference{address: p.pointers[r.address]}
		}
	}
	return s
}

// parseAddress reads the "1f40" of "1f40 <name+0x20>".
func parseAddress(operand string) (address uint64, ok bool) {
	digits, _, _ := strings.Cut(strings.TrimSpace(operand), " ")
	address, err := strconv.ParseUint(digits, 16, 64)
	return address, err == nil
}
