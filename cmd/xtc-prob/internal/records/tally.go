package records

import (
	"cmp"
	"fmt"
)

// A tally is what one reader has to say about its records without a key.
type tally struct {
	input          string
	isLaterPart    bool // its lines follow those of the tally before it
	lines, keyless int64
	hadFields      bool
	lacking        *example // the first record that lacked a field
}

// An example is a record that lacks what a key needs.
type example struct {
	line        int64
	lacks, text string
}

// Skipped describes the records without a key, if there were any, once all readers have finished.
// It fails if no record had the fields.
func (p *Parser) Skipped() (warning string, err error) {
	var keyless, linesBefore int64
	var hadFields bool
	var first string
	for _, t := range p.tallies {
		if !t.isLaterPart {
			linesBefore = 0
		}
		if e := t.lacking; e != nil {
			first = cmp.Or(first, fmt.Sprintf("; %s: line %d lacks %s: %s", t.input, linesBefore+e.line, e.lacks, e.text))
			err = cmp.Or(err, fmt.Errorf("%s: no record has %s: the first has %s, on line %d", t.input, e.lacks, e.text, linesBefore+e.line))
		}
		keyless, linesBefore, hadFields = keyless+t.keyless, linesBefore+t.lines, hadFields || t.hadFields
	}
	if !hadFields || keyless == 0 {
		return "", err
	}
	return fmt.Sprintf("records with an empty or missing key: %d%s", keyless, first), nil
}
