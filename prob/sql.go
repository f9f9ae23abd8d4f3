package prob

import (
	"database/sql/driver"
	"encoding/hex"
	"strings"
)

// PostgreSQL spells an xtc_hll as it does a bytea.
const hexPrefix = `\x`

// Value implements [driver.Valuer]. It returns the packed form, as the text of PostgreSQL's type
// xtc_hll. A nil *Sketch is NULL.
func (s Sketch) Value() (driver.Value, error) {
	packed, err := s.AppendPacked(nil)
	if err != nil {
		return nil, err
	}
	return hexPrefix + hex.EncodeToString(packed), nil
}

// Scan implements [database/sql.Scanner]. It is [Sketch.UnmarshalBinary] for an xtc_hll, or for stored
// bytes in a binary column. For a column that may be NULL, scan into a [database/sql.Null] or a pointer
// to a *Sketch.
func (s *Sketch) Scan(value any) error {
	var text string
	switch value := value.(type) {
	case string:
		text = value
	case []byte:
		text = string(value)
	case nil:
		return because(ErrFormat, "it is NULL")
	default:
		return because(ErrFormat, "it is of type %T", value)
	}
	digits, isHex := strings.CutPrefix(text, hexPrefix)
	if !isHex {
		return s.UnmarshalBinary([]byte(text))
	}
	data, err := hex.DecodeString(digits)
	if err != nil {
		return because(ErrFormat, "%v", err)
	}
	return s.UnmarshalBinary(data)
}
