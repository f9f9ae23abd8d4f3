package bloom

import (
	"strings"
	"testing"

	"xtcprob/internal/hashing"
	"xtcprob/internal/testkit"
)

func TestRestoreRefusesImpossibleFingerprints(t *testing.T) {
	const directory, values = 64, 64 + 2048
	f := filled(t, Options{Rate: 0.01, Flags: Fingerprints}, 0, 3000)
	first := string(testkit.Export(t, f)[values:][:8])
	testkit.Refuses(t, Restore, f, map[string]testkit.Edit{
		"version 2":           {At: 8, Bytes: "\x02"},
		"a fixed kind":        {At: 8, Bytes: "\x01\x00\x01"},
		"a growing kind":      {At: 8, Bytes: "\x02\x00\x03"},
		"a hash of 64 bits":   {At: 11, Bytes: "\x01"},
		"no growth":           {At: 12, Bytes: "\x10"},
		"no fingerprints":     {At: 12, Bytes: "\x08"},
		"blocked":             {At: 12, Bytes: "\x1a"},
		"another count":       {At: 32, Bytes: "\x00"},
		"2^61 more keys":      {At: 39, Bytes: "\x20"},
		"a second parameter":  {At: 40, Bytes: "\x01"},
		"a fourth parameter":  {At: 63, Bytes: "\x01"},
		"a smaller part":      {At: directory, Bytes: "\x00"},
		"a huge part":         {At: directory + 3, Bytes: "\xff"},
		"an unknown mark":     {At: directory + 4, Bytes: "\x02"},
		"a value of 0":        {At: values, Bytes: strings.Repeat("\x00", 8)},
		"a value twice":       {At: values + 8, Bytes: first},
		"values out of order": {At: values, Bytes: strings.Repeat("\xff", 8)},
	})
}

func FuzzFingerprints(f *testing.F) {
	use := func(filter *Filter) {
		twin, _ := filter.Copy()
		defer twin.Free()
		twin.Intersect(filter)
		twin.Merge(filter)
		if filter.Info().RateNow < 1e-9 && twin.Info().Keys != filter.Info().Keys {
			panic("a copy lost keys")
		}
	}
	testkit.FuzzRestore(f, Restore, use,
		filled(f, Options{Rate: 0.01, Flags: Fingerprints}, 0, 0),
		filled(f, Options{Rate: 0.01, Flags: Fingerprints, Hash: hashing.Murmur3, Seed: 9}, 0, 200))
}
