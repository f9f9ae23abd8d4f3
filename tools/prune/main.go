// Prune rewrites Go's object file so that GNU ld's --gc-sections can drop the runtime from it. It
// gives each symbol a section, and cuts the few references through which any Go function reaches
// all of the runtime. docs/direct-calls.md gives the reasons.
//
//	prune [-objdump program] go.o
package main

import (
	"debug/elf"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
)

// trap is the gate's function that takes the place of code which must never run.
const trap = "xtc_gate_trap"

// deadEnds are prefixes of the runtime functions that compiled code names, but never calls here.
var deadEnds = []string{
	// Only a bug gets here, and it kills the process as it would in C.
	"runtime.panic", "runtime.goPanic", "runtime.gopanic",
	// The gate's stack guard is zero, so no stack check fails.
	"runtime.morestack",
	// These stand behind runtime.writeBarrier, which only the collector sets.
	"runtime.gcWriteBarrier", "runtime.wbMove", "runtime.wbZero",
}

func main() {
	objdump := flag.String("objdump", "objdump", "the GNU objdump for the object's CPU")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: prune [-objdump program] go.o")
		os.Exit(2)
	}
	if err := run(flag.Arg(0), *objdump); err != nil {
		fmt.Fprintf(os.Stderr, "prune: %v\n", err)
		fmt.Fprintln(os.Stderr, "See docs/direct-calls.md. `make RUNTIME=go` builds the library without direct calls.")
		os.Exit(1)
	}
}

func run(path, objdump string) error {
	o, err := readObject(path)
	if err != nil {
		return err
	}
	// On arm64, Go leaves every reference between functions to the external linker.
	if o.machine() == elf.EM_X86_64 {
		if err := o.relocateBranches(path, objdump); err != nil {
			return err
		}
	}
	o.relocateUnitRanges()
	o.trapDeadEnds()
	o.nameTypes()
	o.clearPointersOfTypes()
	if err := o.cutAtSymbols(); err != nil {
		return err
	}
	o.cutUnwindTable()
	return o.write(path)
}

func (o *object) trapDeadEnds() {
	target := o.add(&symbol{name: trap, Sym64: elf.Sym64{Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_NOTYPE)}})
	text := o.section(".text")
	for i, r := range text.relocations {
		isDeadEnd := func(prefix string) bool { return strings.HasPrefix(r.symbol.name, prefix) }
		if r.symbol.isFunction() && slices.ContainsFunc(deadEnds, isDeadEnd) {
			text.relocations[i].symbol = target
		}
	}
}
