package table

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
)

// These are the fields of COPY's text format.

const (
	null = `\N`
	// Each of the escaped bytes is written as a backslash and the letter at the same place.
	escaped, letters = "\\\b\f\n\r\t\v", `\bfnrtv`
	// A group that has a NULL, which only PostgreSQL makes, has one field more than the table has
	// columns. That holds one of these for each column, so the group differs from every text.
	isText, isNull = 't', 'n'
)

func appendEscaped(out []byte, field string) []byte {
	for _, b := range []byte(field) {
		if b < ' ' || b == '\\' {
			if i := strings.IndexByte(escaped, b); i >= 0 {
				out, b = append(out, '\\'), letters[i]
			}
		}
		out = append(out, b)
	}
	return out
}

func (t *Table) appendGroup(out []byte, group string) []byte {
	var kinds string
	if strings.Count(group, "\x00") == len(t.Columns) {
		kinds = group[len(group)-len(t.Columns):]
	}
	for i := range t.Columns {
		if i > 0 {
			out = append(out, '\t')
		}
		var field string
		if field, group, _ = strings.Cut(group, "\x00"); kinds != "" && kinds[i] == isNull {
			out = append(out, null...)
		} else {
			out = appendEscaped(out, field)
		}
	}
	return out
}

func parseGroup(fields [][]byte) (string, error) {
	texts, kinds := make([][]byte, len(fields), len(fields)+1), bytes.Repeat([]byte{isText}, len(fields))
	for i, field := range fields {
		if string(field) == null {
			kinds[i] = isNull
		} else if texts[i] = unescape(field); bytes.IndexByte(texts[i], 0) >= 0 {
			return "", errors.New("a group holds a NUL byte")
		}
	}
	if bytes.IndexByte(kinds, isNull) >= 0 {
		texts = append(texts, kinds)
	}
	return string(bytes.Join(texts, []byte{0})), nil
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
