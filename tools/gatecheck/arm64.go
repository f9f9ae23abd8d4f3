package main

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	arm64Branch   = regexp.MustCompile(`^(bl?|b\.\w+|[ct]bn?z)$`)
	arm64Indirect = regexp.MustCompile(`^bl?r(a[ab]z?)?$`)
	arm64Fused    = regexp.MustCompile(`^f(n?m(add|sub)|ml[as])`)
	arm64Memory   = regexp.MustCompile(`\[(\w+)(?:, (#-?\w+))?\](!|, #-?\w+)?`)
	// The linker mends errata of the Cortex-A53 by moving an instruction out of line.
	arm64Veneer = regexp.MustCompile(`^b\t(\w+) <(e843419@|__erratum_835769_veneer)`)
)

// An arm64Value is a register's content, where the instructions just before give it away.
type arm64Value struct {
	kind arm64Kind
	n    int
}

type arm64Kind int

const (
	unknown arm64Kind = iota
	constant
	page       // n is an address, to which the next instruction adds the low bits
	stackPlace // n is a distance from the stack pointer
)

type arm64Decoder struct {
	summary
	registers map[string]arm64Value
}

func decodeARM64(p *program, function span) summary {
	d := arm64Decoder{summary{function: function}, map[string]arm64Value{"sp": {kind: stackPlace}}}
	for _, in := range p.within(function) {
		if veneer := arm64Veneer.FindStringSubmatch(in.text); veneer != nil {
			address, _ := parseAddress(veneer[1])
			in = p.within(span{address, address + 1})[0]
		}
		d.decode(in)
	}
	return d.summary
}

func (d *arm64Decoder) decode(in instruction) {
	text, _, _ := strings.Cut(in.text, " <")
	text, _, _ = strings.Cut(text, "//")
	op, rest, _ := strings.Cut(strings.TrimSpace(text), "\t")
	operands := strings.Split(rest, ", ")
	switch memory := arm64Memory.FindStringSubmatch(rest); {
	case arm64Branch.MatchString(op):
		target, _ := parseAddress(operands[len(operands)-1])
		d.branch(target, op == "bl")
	case op == "br" && rest == "x27":
		d.tableJumps = append(d.tableJumps, in)
	case arm64Indirect.MatchString(op):
		d.indirect = append(d.indirect, in)
	case arm64Fused.MatchString(op):
		d.fused = append(d.fused, in)
	case memory != nil:
		loads := strings.HasPrefix(op, "ld")
		d.access(memory[1], memory[2], memory[3], loads)
		if loads {
			d.assign(in, operands[0], arm64Value{})
		}
	case op != "cmp" && op != "cmn" && op != "tst":
		d.assign(in, operands[0], d.evaluate(op, operands[1:]))
	}
}

// access notes a load or store at [base, offset], which writeBack may follow with ! or a step.
func (d *arm64Decoder) access(base, offset, writeBack string, loads bool) {
	n := d.value(offset).n
	if b := d.value(base); b.kind == page {
		d.references = append(d.references, reference{uint64(b.n + n), loads})
	} else if base == "sp" && writeBack != "" {
		d.frame += max(-n-d.value(strings.TrimPrefix(writeBack, ", ")).n, 0)
	}
}

// evaluate follows the few instructions that build addresses and frames.
func (d *arm64Decoder) evaluate(op string, sources []string) arm64Value {
	switch {
	case op == "adrp" || op == "adr":
		address, _ := parseAddress(sources[0])
		return arm64Value{page, int(address)}
	case op == "mov":
		return d.value(sources[0])
	case op == "orr" && sources[0] == "xzr" && len(sources) == 2:
		return d.value(sources[1])
	case op != "add" && op != "sub":
		return arm64Value{}
	}
	base, step := d.value(sources[0]), d.value(sources[1])
	if len(sources) > 2 {
		if sources[2] != "lsl #12" {
			return arm64Value{}
		}
		step.n <<= 12
	}
	if op == "sub" {
		step.n = -step.n
	}
	if step.kind == constant && base.kind == page {
		d.references = append(d.references, reference{address: uint64(base.n + step.n)})
	}
	if step.kind == constant && base.kind == stackPlace {
		return arm64Value{stackPlace, base.n + step.n}
	}
	return arm64Value{}
}

func (d *arm64Decoder) value(operand string) arm64Value {
	if digits, ok := strings.CutPrefix(operand, "#"); ok {
		if n, err := strconv.ParseInt(digits, 0, 64); err == nil {
			return arm64Value{constant, int(n)}
		}
	}
	return d.registers[operand]
}

func (d *arm64Decoder) assign(in instruction, register string, v arm64Value) {
	switch {
	case register != "sp":
		if number, ok := strings.CutPrefix(register, "w"); ok {
			register = "x" + number
		}
		d.registers[register] = v
	case v.kind == stackPlace:
		d.frame += max(-v.n, 0)
	default:
		d.stackMoves = append(d.stackMoves, in)
	}
}
