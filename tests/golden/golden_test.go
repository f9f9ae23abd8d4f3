// The files here were written by the release that introduced their format version, and must never
// change. Each holds the decimal keys from 0 up to the number in its name.
package golden

import (
	"bytes"
	"errors"
	"flag"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"testing"

	"xtcprob/internal/bloom"
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/hashing"
	"xtcprob/internal/hll"
	"xtcprob/internal/testkit"
)

var create = flag.Bool("create", false, "write the golden files that do not exist yet")

var filters = map[string]bloom.Options{
	"bloom-classic-1000":    {Capacity: 1000, Rate: 0.01},
	"bloom-blocked-1000":    {Capacity: 1000, Rate: 0.01, Flags: bloom.Blocked},
	"bloom-concurrent-1000": {Capacity: 1000, Rate: 0.01, Flags: bloom.Concurrent, Seed: 7},
	"bloom-xxh128-100":      {Capacity: 100, Rate: 1e-20},
	"bloom-murmur3-1000":    {Capacity: 1000, Rate: 0.001, Hash: hashing.Murmur3, Seed: 1 << 40},
	"bloom-fnv1a-1000":      {Capacity: 1000, Rate: 0.001, Hash: hashing.FNV1a, Seed: 7},
	"bloom-chunks-1000":     {Capacity: 220000, Rate: 0.01},
}

var sketches = map[string]hll.Options{
	"hll-empty-0":          {Precision: 14},
	"hll-tokens-100":       {Precision: 14},
	"hll-entries-1000":     {Precision: 14},
	"hll-registers-100000": {Precision: 12},
	"hll-sparse-1000":      {Precision: 14, Flags: hll.Sparse},
	"hll-concurrent-10000": {Precision: 8, Flags: hll.Concurrent, Hash: hashing.XXH128, Seed: 7},
}

var fingerprints = map[string]bloom.Options{
	"bloom-fingerprints-0":            {Rate: 0.01, Flags: bloom.Fingerprints},
	"bloom-fingerprints-1000":         {Rate: 0.01, Flags: bloom.Fingerprints},
	"bloom-fingerprints-murmur3-1000": {Rate: 0.01, Flags: bloom.Fingerprints, Hash: hashing.Murmur3, Seed: 7},
}

func TestFingerprints(t *testing.T) { check(t, "v3", fingerprints, bloom.New, bloom.Restore) }

func TestFilters(t *testing.T) { check(t, "v1", filters, bloom.New, bloom.Restore) }

func TestSketches(t *testing.T) { check(t, "v1", sketches, hll.New, hll.Restore) }

func check[Options any, S testkit.Handle](t *testing.T, folder string, cases map[string]Options,
	build func(Options) (S, errs.Code), restore func(*format.Reader) (S, errs.Code)) {
	for name, options := range cases {
		keys, err := strconv.Atoi(name[strings.LastIndex(name, "-")+1:])
		if err != nil {
			t.Fatal(err)
		}
		built := testkit.Keep(build(options))(t)
		testkit.AddRange(built, 0, keys)
		want := readGolden(t, folder+"/"+name+".xtc", testkit.Export(t, built))
		r := format.FromBuffer(want)
		if !bytes.Equal(testkit.Export(t, built), want) {
			t.Errorf("%s: the same keys now give other bytes", name)
		}
		if !bytes.Equal(testkit.Export(t, testkit.Keep(restore(&r))(t)), want) {
			t.Errorf("%s: changed by a round trip", name)
		}
		if !bytes.Equal(testkit.Seal(want[:len(want)-8]), want) {
			t.Errorf("%s: the checksum is not the documented one", name)
		}
	}
}

func readGolden(t *testing.T, path string, ifMissing []byte) []byte {
	stored, err := os.ReadFile(path)
	if *create && errors.Is(err, fs.ErrNotExist) {
		stored, err = ifMissing, os.WriteFile(path, ifMissing, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	return stored
}
