// Gatecheck reads an unstripped direct build of the library, or a program linked with the static
// one, and fails unless every export can run without the Go runtime. docs/direct-calls.md gives the
// rules, and allowed.go the exceptions.
//
//	gatecheck [-v] [-objdump program] [-whole library] library
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
)

func main() {
	objdump := flag.String("objdump", "objdump", "the GNU objdump for the library's CPU")
	whole := flag.String("whole", "", "the library before the runtime was dropped, to search its initialisers")
	verbose := flag.Bool("v", false, "print each export's worst-case stack")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: gatecheck [-v] [-objdump program] [-whole library] library")
		os.Exit(2)
	}
	stacks := io.Discard
	if *verbose {
		stacks = os.Stdout
	}
	if err := run(flag.Arg(0), *whole, *objdump, stacks); err != nil {
		fmt.Fprintf(os.Stderr, "gatecheck: %s: %v\n", flag.Arg(0), err)
		fmt.Fprintln(os.Stderr, "See docs/direct-calls.md. `make RUNTIME=go` builds the library without direct calls.")
		os.Exit(1)
	}
}

// run writes each export's worst-case stack to stacks. If the library breaks rules, the error is
// a list of faults.
func run(path, wholePath, objdump string, stacks io.Writer) error {
	code, err := openProgram(path, objdump)
	if err != nil {
		return err
	}
	var initialisedBy map[string]string
	if wholePath != "" {
		initialisedBy, err = initialisedVariables(wholePath, objdump)
		if err != nil {
			return err
		}
	}
	w := newWalker(code, initialisedBy)
	for _, e := range code.exports() {
		fmt.Fprintf(stacks, "%6d %s\n", w.checkExport(e), e.name)
	}
	found := append(w.faults, checkLinkage(code.library)...)
	if len(found) > 0 {
		return found
	}
	return nil
}

// A fault is a broken rule, with the calls that lead to it from an export.
type fault struct {
	problem string
	path    []string
}

type faults []fault

func (list faults) Error() string {
	var text strings.Builder
	text.WriteString("unfit for direct calls")
	for _, f := range list {
		text.WriteString("\n  " + f.problem)
		if len(f.path) > 0 {
			text.WriteString("\n      " + strings.Join(f.path, "\n      -> "))
		}
	}
	return text.String()
}
