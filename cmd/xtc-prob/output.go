package main

import (
	"errors"
	"fmt"
	"os"

	"xtcprob/cmd/xtc-prob/internal/saved"
)

// An output is where a result is saved. The caller must close it.
type output struct {
	name  string
	file  *saved.Destination // nil for standard output
	force bool
	// The precision may fall below the old file's only to that which -p asked for.
	oldPrecision, askedPrecision int
	// wouldDropUpdate is set if the file changed while this command waited, and is not among its inputs.
	wouldDropUpdate bool
}

// openOutput serves -o. Before any work is done, it refuses what could not or should not be written,
// and a missing input. Other commands that update the file wait from now on.
func openOutput(o *options) (*output, error) {
	out := &output{name: "standard output", force: o.force}
	if o.output == "-" {
		if isTerminal(os.Stdout) {
			return nil, errors.New("standard output is a terminal: redirect it, or name a file with -o")
		}
		return out, findInputs(o.files, statusOf(os.Stdout))
	}
	file, err := saved.OpenDestination(o.output, o.force)
	if err != nil {
		return nil, err
	}
	out.name, out.file = o.output, file
	if err := out.claim(o); err != nil {
		out.close()
		return nil, err
	}
	return out, nil
}

func (out *output) claim(o *options) error {
	var text os.FileInfo // A saved input may be the output, as a running total is.
	if old := out.file.Old; old != nil && old.Kind == saved.Text {
		text, _ = os.Stat(out.name)
	} else if at := indexOfFile(o.files, statusOf(os.Stdin)); at >= 0 && out.file.WasStandardInput() {
		o.files[at] = out.name // The shell opened it before this command's turn.
	}
	if err := findInputs(o.files, text); err != nil {
		return err
	}
	if err := out.file.Claim(sayWaiting(out.name), false); err != nil {
		return withRemedy(err)
	}
	if o.given("precision") {
		out.askedPrecision = o.precision
	}
	out.oldPrecision = out.file.OldPrecision()
	now, _ := os.Stat(out.name)
	out.wouldDropUpdate = out.file.Overtaken && indexOfFile(o.files, now) < 0
	return nil
}

// refuseStale fails for a saved input that may be a copy of the file from before this command's turn.
func (out *output) refuseStale(isPipe bool) error {
	if isPipe && out.wouldDropUpdate && !out.force {
		return fmt.Errorf("%s: another command has just changed it, and the pipe may hold an older copy: "+
			"name the file as an input, or give --force", out.name)
	}
	return nil
}

func sayWaiting(name string) func() {
	return func() { complain("%s: waiting for another command that updates it", name) }
}

func withRemedy(err error) error {
	if errors.As(err, new(saved.Refusal)) {
		return fmt.Errorf("%w: give --force to replace it", err)
	}
	return err
}

// admit fails if such a result would spoil the old file. The precision is 0 if there is no sketch.
func (out *output) admit(kind saved.Kind, precision int) error {
	if out.file == nil || out.force {
		return nil
	}
	if err := out.file.RefuseKind(kind); err != nil {
		return withRemedy(err)
	}
	if precision != 0 && precision < out.oldPrecision && precision != out.askedPrecision {
		return fmt.Errorf("%s: its precision would fall from %d to %d: to allow that, give --force, or count with -p %[3]d",
			out.name, out.oldPrecision, precision)
	}
	return nil
}

func (out *output) save(result *saved.File) error {
	if err := out.admit(result.Kind(), result.Precision()); err != nil {
		return err
	}
	if out.file == nil {
		_, err := result.WriteTo(stdout)
		return err
	}
	return withRemedy(out.file.Save(result))
}

func (out *output) close() {
	if out.file != nil {
		out.file.Close()
	}
}
