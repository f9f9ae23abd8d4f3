package records

import (
	"math/bits"
	"strings"
)

// plainFormat has no header and no quotes. Its fields are split at a separator, or else at blanks.
type plainFormat struct {
	*picker
	fields []string
}

func (f *plainFormat) take(b *Batch, line string) error {
	separator := f.parser.options.Separator
	f.fields = splitPlain(f.fields[:0], line, separator, f.needed)
	if allBlank(f.fields) && isBlank(strings.ReplaceAll(line, separator, "")) {
		return nil
	}
	return f.pick(b, line, f.fields)
}

func isBlank(field string) bool {
	for i := range len(field) {
		if field[i] != ' ' && field[i] != '\t' {
			return false
		}
	}
	return true
}

func allBlank(fields []string) bool { return filledWidth(fields) == 0 }

// filledWidth leaves out the blank fields at the end, with which a spreadsheet pads a row.
func filledWidth(row []string) int {
	for len(row) > 0 && isBlank(row[len(row)-1]) {
		row = row[:len(row)-1]
	}
	return len(row)
}

// splitPlain appends the first fields of a line, up to `most`.
func splitPlain(fields []string, line, separator string, most int) []string {
	if separator == "" {
		return splitAtBlanks(fields, line, most)
	}
	for more := true; more && len(fields) < most; {
		var field string
		field, line, more = strings.Cut(line, separator)
		fields = append(fields, field)
	}
	return fields
}

// splitAtBlanks finds the fields of awk, which are the runs of bytes that are not blank.
func splitAtBlanks(fields []string, line string, most int) []string {
	start, afterBlank := -1, uint64(1)
	for at := 0; at < len(line); at += blockSize {
		blanks := blanksOf(line[at:])
		for edges := blanks ^ (blanks<<1 | afterBlank); edges != 0; edges &= edges - 1 {
			if edge := at + bits.TrailingZeros64(edges); start < 0 {
				start = edge
			} else if fields, start = append(fields, line[start:edge]), -1; len(fields) == most {
				return fields
			}
		}
		afterBlank = blanks >> (blockSize - 1)
	}
	if start >= 0 {
		fields = append(fields, line[start:])
	}
	return fields
}
