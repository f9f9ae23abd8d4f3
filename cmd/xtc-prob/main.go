// The xtc-prob command counts distinct lines, drops repeats and tests membership. Its manual is
// man/xtc-prob.1. Each subcommand has a file of its name.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// version is set by make, from the library's header.
var version = "unreleased"

type subcommand struct {
	name, usage, summary string
	options              string // their long names
	needsOutput          bool
	startsWithSaved      bool // the first file is not one of the inputs
	fewestFiles          int
	mostFiles            int // 0 is any number
	run                  func(*options) error
}

const (
	readsText   = " fields separator csv header no-header log json zero-terminated text quiet"
	makesFilter = " lines rate seed"
	saves       = " output force"
)

var subcommands = []subcommand{
	{name: "count", usage: "[--by FIELDS] [-o OUT] [FILE...]", summary: "Print the number of distinct lines.",
		options: "by precision seed pack" + saves + readsText, run: runCount},
	{name: "uniq", usage: "[--state FILE] [--window TIME] [FILE...]", summary: "Print each line the first time, in order.",
		options: "state window stats" + makesFilter + readsText, run: runUniq},
	{name: "build", usage: "-o OUT [-n LINES] [-r RATE] [FILE...]", summary: "Make a filter that holds the lines.",
		options: "blocked fingerprints" + makesFilter + saves + readsText, needsOutput: true, run: runBuild},
	{name: "add", usage: "SAVED [FILE...]", summary: "Add the lines to a filter or sketch.",
		options: "force" + readsText, startsWithSaved: true, fewestFiles: 1, run: runAdd},
	{name: "check", usage: "[-v] FILTER [FILE...]", summary: "Print the lines that a filter holds.",
		options: "invert-match map trusted" + readsText, startsWithSaved: true, fewestFiles: 1, run: runCheck},
	{name: "merge", usage: "-o OUT IN...", summary: "Save the union of saved files.",
		options: "pack" + saves, needsOutput: true, fewestFiles: 1, run: runMerge},
	{name: "overlap", usage: "A B", summary: "Print how many keys two sketches share.",
		fewestFiles: 2, mostFiles: 2, run: runOverlap},
	{name: "info", usage: "[--json] FILE...", summary: "Describe saved files.",
		options: "json", fewestFiles: 1, run: runInfo},
}

// An exitStatus is an error that needs no message, or has had one.
type exitStatus int

const (
	nothingPrinted exitStatus = 1
	trouble        exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

func main() {
	err := keepClosedStreamsUnusable()
	if err == nil {
		err = run(os.Args[1:])
	}
	eraseProgress()
	if err == nil {
		return
	}
	if errors.Is(err, unix.EPIPE) {
		os.Stdout.WriteString("\n") // Go answers this with SIGPIPE, as a pipeline expects.
	}
	status := trouble
	if !errors.As(err, &status) {
		complain("%v", err)
	}
	os.Exit(int(status))
}

func run(arguments []string) error {
	if len(arguments) == 0 {
		os.Stderr.WriteString(overview())
		return trouble
	}
	name := arguments[0]
	found := slices.IndexFunc(subcommands, func(c subcommand) bool { return c.name == name })
	switch {
	case found >= 0:
		return subcommands[found].start(arguments[1:])
	case name == "--help" || name == "-h":
		return printf("%s", overview())
	case name == "--version":
		return printVersion()
	case strings.HasPrefix(name, "-"):
		return fmt.Errorf("the command must come before '%s': see xtc-prob --help", name)
	}
	return fmt.Errorf("unknown command '%s': see xtc-prob --help", name)
}

func (c *subcommand) start(arguments []string) error {
	o, err := parseOptions(c, arguments)
	switch {
	case err != nil:
		complain("%v", err)
		return fmt.Errorf("usage: xtc-prob %s %s", c.name, c.usage)
	case o.help:
		return printf("Usage: xtc-prob %s %s\n%s\n\n%s", c.name, c.usage, c.summary, o.descriptions())
	case o.version:
		return printVersion()
	}
	if c.startsWithSaved {
		o.saved, o.files = o.files[0], o.files[1:]
	}
	if len(o.files) == 0 {
		o.files = []string{"-"}
	}
	progress.wanted = !o.quiet && isTerminal(os.Stderr)
	return c.run(o)
}

func printVersion() error { return printf("xtc-prob %s\n", version) }

func overview() string {
	text := "Usage: xtc-prob COMMAND [OPTION...] [FILE...]\n\n"
	for _, c := range subcommands {
		text += fmt.Sprintf("  %-7s %-41s %s\n", c.name, c.usage, c.summary)
	}
	return text + "\nA file named - is standard input or output.\n" +
		"'xtc-prob COMMAND --help' lists a command's options. The manual is xtc-prob(1).\n"
}
