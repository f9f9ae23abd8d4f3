package records

import (
	"math/bits"
	"strings"
)

// plainFormat has no header and no quotes. Its fields are split at a separator, or else at blanks.
type plainFormat struct {
	*picker
	separator string
	room      []string // for the fields
}

func (f *plainFormat) take(b *Batch, line string) error {
	var fields []string
	if f.separator == "" {
		fields = splitAtBlanks(f.room, line, f.needed)
	} else if fields = splitPlain(f.room, line, f.separator, f.needed); allBlank(fields) && isBlank(strings.ReplaceAll(line, f.separator, "")) {
		return nil
	}
	if len(fields) == 0 {
		return nil
	}
	return f.pick(b, line, fields)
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
	for len(fields) < most {
		at := strings.IndexByte(line, separator[0])
		if len(separator) > 1 {
			at = strings.Index(line, separator)
		}
		if at < 0 {
			return append(fields, line)
		}
		fields, line = append(fields, line[:at]), line[at+len(separator):]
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
