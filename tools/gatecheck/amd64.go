package main

import (
	"debug/elf"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	amd64Prefixes  = strings.Fields("lock rep repe repz repne repnz notrack bnd addr32 data16 cs ds es fs gs ss")
	amd64Fused     = regexp.MustCompile(`^vfn?m(add|sub)`)
	amd64TableJump = regexp.MustCompile(`^\*(0x0)?\(%\w+,%\w+,8\)$`)
	// In a program at a fixed address, the linker turns a load from the GOT into this.
	amd64Constant = regexp.MustCompile(`^mov +\$0x(\w+),%r([a-z]+|\d+)$`)
	// Each of these two also has the instructions that do so without naming the register.
	amd64Preserved = regexp.MustCompile(`%([re]?b[xp]|b[lh]|bpl|r1[2-5][dwb]?)\b|^(cpuid|std|v?ldmxcsr|fldcw|fldenv|fn?init|f?x?rstor\w*)\b`)
	amd64Stack     = regexp.MustCompile(`%([re]?sp|spl)\b|^(call|pushf?|popf?|enter|leave)[wq]?\b`)
)

func withoutPrefixes(text string) string {
	for {
		word, rest, more := strings.Cut(text, " ")
		if !more || !slices.Contains(amd64Prefixes, word) && !strings.HasPrefix(word, "rex") {
			return text
		}
		text = strings.TrimLeft(rest, " ")
	}
}

// decodeAMD64 reads AT&T syntax, in which the destination comes last.
func decodeAMD64(p *program, function span) summary {
	s := summary{function: function, frame: wordSize} // the return address
	for _, in := range p.within(function) {
		text, comment, _ := strings.Cut(withoutPrefixes(in.text), " # ")
		op, operands, _ := strings.Cut(text, " ")
		operands = strings.TrimSpace(operands)
		compares := strings.HasPrefix(op, "test") || strings.HasPrefix(op, "cmp") && !strings.HasPrefix(op, "cmpxchg")

		if address, ok := parseAddress(comment); ok {
			mayWrite := op == "lea" || !compares && strings.HasSuffix(operands, "(%rip)")
			s.references = append(s.references, reference{address, !mayWrite})
		}
		if constant := amd64Constant.FindStringSubmatch(text); constant != nil && p.fixedAddress {
			address, _ := parseAddress(constant[1])
			s.references = append(s.references, reference{address: address})
		}
		switch {
		case strings.HasPrefix(op, "call"), strings.HasPrefix(op, "j"):
			if target, ok := parseAddress(operands); ok {
				s.branch(target, op[0] == 'c')
			} else if op[0] == 'j' && amd64TableJump.MatchString(operands) {
				s.tableJumps = append(s.tableJumps, in)
			} else {
				s.indirect = append(s.indirect, in)
			}
		case strings.HasPrefix(op, "push"):
			s.frame += wordSize
		case strings.HasSuffix(operands, ",%rsp") && !compares:
			if growth, ok := amd64StackGrowth(op, strings.TrimSuffix(operands, ",%rsp")); ok {
				s.frame += max(growth, 0)
			} else {
				s.stackMoves = append(s.stackMoves, in)
			}
		case amd64Fused.MatchString(op):
			s.fused = append(s.fused, in)
		case strings.Contains(text, "(bad)"):
			s.unreadable = append(s.unreadable, in)
		}
	}
	return s
}

// unfitForEntry says how an instruction could break C's convention, or returns "". An entry has no
// frame to save a register in, so it may not even name one that it would have to restore.
func (p *program) unfitForEntry(in instruction) string {
	switch text, _, _ := strings.Cut(withoutPrefixes(in.text), "<"); {
	case p.machine != elf.EM_X86_64:
		return "is for a CPU that has none"
	case amd64Preserved.MatchString(text):
		return "uses a register that C expects to survive"
	case amd64Stack.MatchString(text):
		return "uses the stack"
	}
	return ""
}

func amd64StackGrowth(op, source string) (bytes int, ok bool) {
	n, err := strconv.ParseUint(strings.TrimPrefix(source, "$"), 0, 64)
	switch op {
	case "sub":
		return int(n), err == nil
	case "add", "and":
		return -int(n), err == nil
	}
	return 0, false
}
