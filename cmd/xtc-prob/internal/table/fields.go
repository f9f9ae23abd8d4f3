package table

import (
	"bytes"
	"encoding/hex"
	"errors"
	"strconv"
	"strings"
)

// These are the fields of COPY's text format, and of its CSV. One that is NULL is nil.

const (
	null = `\N`
	// Each of the escaped bytes is written as a backslash and the letter at the same place.
	escaped, letters = "\\\b\f\n\r\t\v", `\bfnrtv`
	// A group that has a NULL, which only PostgreSQL makes, has one field more than the table has
	// columns. That holds one of these for each column, so the group differs from every text.
	isText, isNull = 't', 'n'
)

func appendEscaped(out, field []byte) []byte {
	copied := 0
	for at, b := range field {
		if b >= ' ' && b != '\\' {
			continue
		}
		if i := strings.IndexByte(escaped, b); i >= 0 {
			out, copied = append(append(out, field[copied:at]...), '\\', letters[i]), at+1
		}
	}
	return append(out, field[copied:]...)
}

func (t *Table) appendGroup(out, name []byte) []byte {
	var kinds []byte
	if bytes.Count(name, []byte{0}) == len(t.Columns) {
		kinds = name[len(name)-len(t.Columns):]
	}
	for i := range t.Columns {
		if i > 0 {
			out = append(out, '\t')
		}
		var field []byte
		field, name, _ = bytes.Cut(name, []byte{0})
		if kinds != nil && kinds[i] == isNull {
			out = append(out, null...)
		} else {
			out = appendEscaped(out, field)
		}
	}
	return out
}

// appendName appends the name of the group that has these fields.
func appendName(name []byte, fields [][]byte) ([]byte, error) {
	hasNull := false
	for i, field := range fields {
		if bytes.IndexByte(field, 0) >= 0 {
			return nil, errors.New("a group holds a NUL byte")
		}
		if i > 0 {
			name = append(name, 0)
		}
		name, hasNull = append(name, field...), hasNull || field == nil
	}
	if !hasNull {
		return name, nil
	}
	name = append(name, 0)
	for _, field := range fields {
		if field == nil {
			name = append(name, isNull)
		} else {
			name = append(name, isText)
		}
	}
	return name, nil
}

// splitText appends the fields of a row, which it decodes in place.
func splitText(fields [][]byte, row []byte) [][]byte {
	for field := range bytes.SplitSeq(row, []byte{'\t'}) {
		if string(field) == null {
			fields = append(fields, nil)
		} else {
			fields = append(fields, unescape(field))
		}
	}
	return fields
}

// splitCSV is splitText for CSV. Package csv would not tell NULL from "", and would change a CRLF in quotes.
func splitCSV(fields [][]byte, row []byte) [][]byte {
	var field []byte
	var previous byte
	inQuotes := false
	for i, b := range row {
		if b == ',' && !inQuotes {
			fields, field, previous = append(fields, field), nil, b
			continue
		}
		if field == nil {
			field = row[i:i]
		}
		if b == '"' {
			inQuotes = !inQuotes
		}
		if b != '"' || inQuotes && previous == '"' {
			field = append(field, b)
		}
		previous = b
	}
	return append(fields, field)
}

// parseBytea reads both of the forms that bytea_output can choose, in place.
func parseBytea(text []byte) ([]byte, error) {
	digits, isHex := bytes.CutPrefix(text, []byte(`\x`))
	if !isHex {
		return unescape(text), nil
	}
	size, err := hex.Decode(digits, digits)
	if err != nil {
		err = errors.New("the data is damaged")
	}
	return digits[:size], err
}

// unescape works in place.
func unescape(field []byte) []byte {
	out := field[:0]
	for {
		plain, escape, _ := bytes.Cut(field, []byte{'\\'})
		if out = append(out, plain...); len(escape) == 0 {
			return out
		}
		b, size := byteOf(escape)
		out, field = append(out, b), escape[size:]
	}
}

// byteOf reads what follows a backslash: a letter, up to three octal digits, x and up to two
// hexadecimal digits, or any other byte for itself.
func byteOf(escape []byte) (b byte, size int) {
	if i := strings.IndexByte(letters, escape[0]); i >= 0 {
		return escaped[i], 1
	}
	start, base := 0, 8
	if escape[0] == 'x' {
		start, base = 1, 16
	}
	for size = min(3, len(escape)); size > start; size-- {
		if value, err := strconv.ParseUint(string(escape[start:size]), base, 16); err == nil {
			return byte(value), size
		}
	}
	return escape[0], 1
}
