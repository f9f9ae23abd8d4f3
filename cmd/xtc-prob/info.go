package main

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"xtcprob/cmd/xtc-prob/internal/saved"
	"xtcprob/cmd/xtc-prob/internal/table"
	"xtcprob/prob"
)

// runInfo goes on after a file that it cannot read.
func runInfo(o *options) (status error) {
	separator, unused := "", int64(0)
	for _, path := range o.files {
		reclaim(unused)
		file, err := saved.Load(path)
		var fields []field
		if err == nil {
			unused = file.Size
			fields, err = describe(path, file)
		}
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

func describe(path string, file *saved.File) (_ []field, err error) {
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

func filterFields(filter *prob.Filter) []field {
	info := filter.Info()
	if info.Layout == prob.Fingerprints {
		return append([]field{
			{"count", info.Keys}, {"rate_now", info.RateNow}, {"layout", info.Layout.String()}, {"grows", true},
		}, hashingFields(info.Hash, info.Seed)...)
	}
	return append([]field{
		{"count", estimated(float64(info.Keys))}, {"capacity", info.Capacity},
		{"rate", info.Rate}, {"rate_now", info.RateNow}, {"layout", info.Layout.String()}, {"grows", info.Grow},
		{"bits", info.Bits}, {"bits_set", info.BitsSet}, {"probes", info.Probes},
	}, hashingFields(info.Hash, info.Seed)...)
}

func sketchFields(sketch *prob.Sketch) ([]field, error) {
	info := sketch.Info()
	count, err := sketch.Estimate()
	return append([]field{
		{"count", estimated(count.Value)}, {"low", estimated(count.Low)}, {"high", estimated(count.High)},
		{"exact", info.Exact}, {"additions", info.Additions}, {"precision", info.Precision},
	}, hashingFields(info.Hash, info.Seed)...), err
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
	ofUnion, err := sketchFields(union)
	return append(fields, ofUnion...), err
}

// The seed is text, because many readers of JSON round a 64-bit number.
func hashingFields(hash prob.Hash, seed uint64) []field {
	return []field{{"hash", hash.String()}, {"seed", strconv.FormatUint(seed, 10)}}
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
