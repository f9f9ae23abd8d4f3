package main

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"xtcprob/cmd/xtc-prob/internal/core"
	"xtcprob/cmd/xtc-prob/internal/saved"
	"xtcprob/cmd/xtc-prob/internal/table"
)

// runInfo goes on after a file that it cannot read.
func runInfo(o *options) (status error) {
	separator := ""
	for _, path := range o.files {
		fields, err := describe(path)
		switch {
		case err != nil:
			complain("%v", err)
			status = trouble
			continue
		case o.json:
			err = printf("%s\n", asJSON(fields))
		default:
			err, separator = printf("%s%s", separator, asText(fields)), "\n"
		}
		if err != nil {
			return err
		}
	}
	return status
}

// A field's value is nil if it is unknown.
type field struct {
	name  string
	value any
}

func describe(path string) ([]field, error) {
	file, err := saved.Load(path)
	if err != nil {
		return nil, err
	}
	defer file.Free()
	var own []field
	switch {
	case file.Filter != nil:
		own = filterFields(file.Filter)
	case file.Table != nil:
		own, err = tableFields(file.Table)
	default:
		own, err = sketchFields(file.Sketch)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	fields := append([]field{{"file", path}, {"kind", string(file.Kind())}}, own...)
	return append(fields, field{"bytes", file.Size}), nil
}

func filterFields(filter *core.Filter) []field {
	info := filter.Info()
	if info.Layout == core.Fingerprints {
		return append([]field{
			{"count", info.Keys}, {"rate_now", info.RateNow}, {"layout", string(info.Layout)}, {"grows", true},
		}, hashingFields(info.Hashing)...)
	}
	return append([]field{
		{"count", estimated(float64(info.Keys))}, {"capacity", info.Capacity},
		{"rate", info.Rate}, {"rate_now", info.RateNow}, {"layout", string(info.Layout)}, {"grows", info.Grows},
		{"bits", info.Bits}, {"bits_set", info.BitsSet}, {"probes", info.Probes},
	}, hashingFields(info.Hashing)...)
}

func sketchFields(sketch *core.Sketch) ([]field, error) {
	info := sketch.Info()
	count, err := sketch.Estimate()
	return append([]field{
		{"count", estimated(count.Value)}, {"low", estimated(count.Low)}, {"high", estimated(count.High)},
		{"exact", info.Exact}, {"additions", info.Additions}, {"precision", info.Precision},
	}, hashingFields(info.Hashing)...), err
}

// tableFields describes the keys of all groups together.
func tableFields(t *table.Table) ([]field, error) {
	fields := []field{{"columns", strings.Join(t.Columns, ",")}, {"groups", t.Len()}}
	if t.Len() == 0 {
		return append(fields, field{"count", 0}), nil
	}
	union, err := t.Union()
	if err != nil {
		return nil, err
	}
	packed, err := union.AppendPacked(nil)
	if err != nil {
		return nil, err
	}
	sketch, err := core.ImportSparse(packed)
	if err != nil {
		return nil, err
	}
	defer sketch.Free()
	ofUnion, err := sketchFields(sketch)
	return append(fields, ofUnion...), err
}

// The seed is text, because many readers of JSON round a 64-bit number.
func hashingFields(h core.Hashing) []field {
	return []field{{"hash", h.Function}, {"seed", strconv.FormatUint(h.Seed, 10)}}
}

// estimated is unknown for a filter or sketch that is completely full.
func estimated(keys float64) any {
	if keys < 0x1p64 {
		return uint64(math.Round(keys))
	}
	return nil
}

func asText(fields []field) (text string) {
	for _, f := range fields {
		value := fmt.Sprint(f.value)
		switch v := f.value.(type) {
		case nil:
			value = "unknown"
		case bool:
			value = map[bool]string{false: "no", true: "yes"}[v]
		case float64:
			value = fmt.Sprintf("%.6g", v)
		}
		text += fmt.Sprintf("%-12s %s\n", f.name, printable(value))
	}
	return text
}

func asJSON(fields []field) string {
	members := make([]string, len(fields))
	for i, f := range fields {
		value, _ := json.Marshal(f.value) // which fails only for a rate that is not finite
		members[i] = fmt.Sprintf("%q: ", f.name)
		for _, character := range string(value) {
			if unicode.IsControl(character) { // JSON itself escapes only those below a space.
				members[i] += fmt.Sprintf(`\u%04x`, character)
			} else {
				members[i] += string(character)
			}
		}
	}
	return "{" + strings.Join(members, ", ") + "}"
}
