package golden

import (
	"bytes"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"xtcprob/internal/format"
	"xtcprob/internal/hashing"
	"xtcprob/internal/hll"
	"xtcprob/internal/testkit"
)

var packedSketches = map[string]struct {
	options  hll.Options
	encoding byte
}{
	"hll-empty-0":           {hll.Options{Precision: 14}, 1},
	"hll-tokens-3":          {hll.Options{Precision: 14}, 1},
	"hll-tokens-100":        {hll.Options{Precision: 14}, 4},
	"hll-sparse-1000":       {hll.Options{Precision: 18, Flags: hll.Sparse}, 4},
	"hll-entries-1000":      {hll.Options{Precision: 12}, 5},
	"hll-registers-3000":    {hll.Options{Precision: 12}, 6},
	"hll-registers-100000":  {hll.Options{Precision: 14}, 6},
	"hll-seeded-100000":     {hll.Options{Precision: 9, Hash: hashing.XXH128, Seed: 7}, 6},
	"hll-uncompressed-1000": {hll.Options{Precision: 4, Hash: hashing.FNV1a, Seed: 105}, 3},
}

func pack(t *testing.T, s *hll.Sketch) []byte {
	space := make([]byte, s.PackSize())
	size, code := s.Pack(space)
	testkit.OK(t, code)
	return space[:size]
}

func TestPackedSketches(t *testing.T) {
	models := readModels(t)
	for name, c := range packedSketches {
		keys, err := strconv.Atoi(name[strings.LastIndex(name, "-")+1:])
		if err != nil {
			t.Fatal(err)
		}
		built := testkit.Keep(hll.New(c.options))(t)
		testkit.AddRange(built, 0, keys)
		want := readGolden(t, "v2/"+name+".packed", pack(t, built))
		if want[2]%16 != c.encoding {
			t.Errorf("%s has encoding %d", name, want[2]%16)
		}
		if !bytes.Equal(pack(t, built), want) {
			t.Errorf("%s: the same keys now give other bytes", name)
		}
		r := format.FromBuffer(want)
		if !bytes.Equal(pack(t, testkit.Keep(hll.Restore(&r))(t)), want) {
			t.Errorf("%s: changed by a round trip", name)
		}
		checkAsDocumented(t, models, built)
	}
}

// The files cannot pin every model and list width, so the page does.
func TestPackedSketchesAreAsDocumented(t *testing.T) {
	models, rng := readModels(t), rand.New(rand.NewPCG(1, 2))
	for _, flags := range []hll.Flags{0, hll.Sparse} {
		s := testkit.Keep(hll.New(hll.Options{Precision: 10, Flags: flags, Seed: uint64(flags)}))(t)
		for added := 0; added < 300000; added += 1 + added/16 {
			for range 1 + added/16 {
				s.AddInteger(rng.Uint64())
			}
			checkAsDocumented(t, models, s)
		}
	}
}

func checkAsDocumented(t *testing.T, models map[int][]int, s *hll.Sketch) {
	t.Helper()
	got, export := readPacked(t, models, pack(t, s)), testkit.Export(t, s)
	if got.hash != export[11] || !bytes.Equal(got.seed, export[16:24]) || got.precision != int(export[32]) ||
		got.plainEncoding != export[40] || !bytes.Equal(got.plainPayload, export[64:len(export)-8]) {
		t.Fatalf("a reader that follows the documentation misreads %+v", s.Info())
	}
}
