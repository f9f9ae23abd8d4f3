package bloom

import (
	"testing"

	"xtcprob/internal/hashing"
	"xtcprob/internal/testkit"
)

func TestRestoreRefusesImpossibleFilters(t *testing.T) {
	classic := filled(t, Options{Capacity: 100, Rate: 0.01}, 0, 100) // 959 bits in 120 bytes
	testkit.Refuses(t, Restore, classic, map[string]testkit.Edit{
		"version 0":         {At: 8, Bytes: "\x00"},
		"the other kind":    {At: 10, Bytes: "\x02"},
		"no hash":           {At: 11, Bytes: "\x00"},
		"unknown hash":      {At: 11, Bytes: "\x05"},
		"blocked":           {At: 12, Bytes: "\x02"},
		"sparse":            {At: 12, Bytes: "\x04"},
		"more bits":         {At: 38, Bytes: "\x01"},
		"no probes":         {At: 40, Bytes: "\x00"},
		"1076 probes":       {At: 40, Bytes: "\x34\x04"},
		"2^32 + 7 probes":   {At: 44, Bytes: "\x01"},
		"no capacity":       {At: 48, Bytes: "\x00"},
		"a rate of NaN":     {At: 62, Bytes: "\xff\x7f"},
		"a bit off the end": {At: 64 + 119, Bytes: "\x80"},
	})
}

func FuzzRestore(f *testing.F) {
	testkit.FuzzRestore(f, Restore, func(filter *Filter) { filter.Info(); filter.MayContain("key") },
		filled(f, Options{Capacity: 100, Rate: 0.01}, 0, 100),
		filled(f, Options{Capacity: 60, Rate: 0.01, Flags: Blocked | Concurrent}, 0, 60),
		filled(f, Options{Capacity: 5, Rate: 0.01, Flags: Grow}, 0, 50),
		filled(f, Options{Capacity: 1, Rate: 1e-30, Hash: hashing.Murmur3, Seed: 9}, 0, 1))
}
