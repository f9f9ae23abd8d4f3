package records

import (
	"cmp"
	"fmt"
)

// A tally is what one reader has to say about its records without a key.
type tally struct {
	input           string
	isPart          bool
	before          *tally // of the part before this one
	lines, keyless  int64
	hadFields       bool
	lacking, misfit *example // the first record that lacked a field, and that did not fit its format
}

// An example is a record without a key.
type example struct {
	line       int64
	what, text string // what it lacks, or does not fit
}

func (t *tally) lineOf(e *example) int64 {
	line := e.line
	for part := t.before; part != nil; part = part.before {
		line += part.lines
	}
	return line
}

// Skipped describes the records without a key, if there were any, once all readers have finished.
// It fails if no record had the fields.
func (p *Parser) Skipped() (warning string, _ error) {
	var keyless int64
	var hadFields bool
	var lacking, misfit string
	var allLack, noneFits error
	for _, t := range p.tallies {
		if e := t.lacking; e != nil && allLack == nil {
			lacking = fmt.Sprintf("; %s: line %d lacks %s: %s", t.input, t.lineOf(e), e.what, e.text)
			allLack = fmt.Errorf("%s: no record has %s: the first has %s, on line %d", t.input, e.what, e.text, t.lineOf(e))
		}
		if e := t.misfit; e != nil && noneFits == nil {
			misfit = fmt.Sprintf("; %s: line %d does not fit %s: %s", t.input, t.lineOf(e), e.what, e.text)
			noneFits = fmt.Errorf("%s: no line fits %s: line %d is %s", t.input, e.what, t.lineOf(e), e.text)
		}
		keyless, hadFields = keyless+t.keyless, hadFields || t.hadFields
	}
	if !hadFields || keyless == 0 {
		return "", cmp.Or(allLack, noneFits)
	}
	return fmt.Sprintf("records with an empty or missing key: %d%s", keyless, cmp.Or(misfit, lacking)), nil
}
