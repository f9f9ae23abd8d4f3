package hll

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/testkit"
)

func packed(t testing.TB, s *Sketch) []byte {
	space := make([]byte, s.PackSize())
	size, code := s.Pack(space)
	testkit.OK(t, code)
	return space[:size]
}

// unsealed drops the size and the checksum of a packed sketch, and sealed puts right ones in.
func unsealed(data []byte) []byte {
	return slices.Concat(data[:4], data[4+format.VarintSize(len(data)):len(data)-4])
}

func sealed(body []byte) []byte {
	size := binary.AppendUvarint(nil, uint64(format.PackedSize(len(body)-4, 0)))
	checksum := uint32(xxh3.HashSeed(body[4:], xxh3.Hash(body[:4])))
	return binary.LittleEndian.AppendUint32(slices.Concat(body[:4], size, body[4:]), checksum)
}

// judge checks that all the readers agree, that a refusal changes nothing, and that what they accept
// is what Pack writes.
func judge(t *testing.T, data []byte) format.Fault {
	fault, r := Check(data), format.FromBuffer(data)
	s, code := Restore(&r)
	if code != fault.Code() {
		t.Fatalf("fault %d, but Restore gives %d", fault, code)
	}
	o, code := Peek(data)
	if code != errs.OK {
		o = Options{Precision: 8}
	}
	dst := filled(t, o, 0, 0)
	if code := dst.MergeBytes(data); code != fault.Code() {
		t.Fatalf("fault %d, but MergeBytes gives %d", fault, code)
	}
	if fault != format.NoFault {
		sameState(t, "after a refusal", dst, filled(t, o, 0, 0))
		return fault
	}
	defer s.Free()
	sameState(t, "merged and restored", dst, s)
	if data[1] == 'H' && !bytes.Equal(packed(t, s), data) {
		t.Fatal("accepted bytes that it would not write")
	}
	return fault
}

func packedSamples(t testing.TB) (all [][]byte) {
	for _, s := range []*Sketch{
		filled(t, Options{Precision: 14}, 0, 0),
		filled(t, Options{Precision: 14, Seed: 5}, 0, 2),
		filled(t, Options{Precision: 11, Flags: Sparse}, 0, 300),
		filled(t, Options{Precision: 11}, 0, 400),
		filled(t, Options{Precision: 10}, 0, 5000),
		filled(t, Options{Precision: 4}, 0, 1000),
	} {
		all = append(all, packed(t, s))
	}
	return all
}

// The lists and registers are longer than one buffer, so that a fault can come after the first.
func TestFaultsUnderARightChecksumChangeNothing(t *testing.T) {
	for _, sample := range packedSamples(t) {
		body := unsealed(sample)
		if judge(t, sealed(body)) != format.NoFault {
			t.Fatal("the seal is wrong")
		}
		for at := range body {
			changed := slices.Clone(body)
			changed[at] ^= 1 << (at % 8)
			judge(t, sealed(changed))
		}
		if judge(t, sealed(append(body, 0))) != format.Damaged {
			t.Error("accepted a longer payload")
		}
	}
}

func TestPackedEnvelopes(t *testing.T) {
	tokens := testkit.Export(t, filled(t, Options{Precision: 14, Flags: Sparse}, 0, 101))[64:][:4*101]
	list := unsealed(packed(t, filled(t, Options{Precision: 14, Flags: Sparse}, 0, 101)))[4:]
	for name, c := range map[string]struct {
		fields string // after the magic, and without the size
		want   format.Fault
	}{
		"empty":                  {"\x21\x1a", format.NoFault},
		"version 1":              {"\x11\x1a", format.Damaged},
		"version 3":              {"\x31\x1a", format.Newer},
		"version 3, seeded bit":  {"\x31\x9a", format.Newer},
		"encoding 0":             {"\x20\x1a", format.Damaged},
		"encoding 7":             {"\x27\x1a", format.Newer},
		"precision 19":           {"\x21\x1f", format.Damaged},
		"no hash":                {"\x21\x0a", format.Damaged},
		"hash 5":                 {"\x21\x5a", format.Damaged},
		"no room for the seed":   {"\x21\x9a", format.Damaged},
		"a seed of 0":            {"\x21\x9a\x00\x00\x00\x00\x00\x00\x00\x00", format.Damaged},
		"101 tokens":             {"\x24\x15" + string(list), format.NoFault},
		"too many for precision": {"\x24\x14" + string(list), format.Damaged},
		"left uncompressed":      {"\x21\x1a" + string(tokens), format.Damaged},
	} {
		data := sealed([]byte("\x8aH" + c.fields))
		if got := judge(t, data); got != c.want {
			t.Errorf("%s: got fault %d, want %d", name, got, c.want)
		}
		r := format.FromStream(bufferSource{bytes.NewBuffer(data)}, uint64(len(data)))
		s, code := Restore(&r)
		r.Close()
		if code != c.want.Code() {
			t.Errorf("%s: a stream gives %d", name, code)
		} else if code == errs.OK {
			s.Free()
		}
	}
}

type bufferSource struct{ *bytes.Buffer }

func (b bufferSource) Fill(space []byte) bool { return copy(space, b.Next(len(space))) == len(space) }

func TestPackedSizeHasOneSpelling(t *testing.T) {
	for size := 9; size < 17000; size++ {
		for width := format.VarintSize(size); width <= 3; width++ {
			start := []byte{0x8a, 'H', 0x21, 0x1a, byte(size) | 0x80, byte(size>>7) | 0x80, byte(size >> 14)}[:4+width]
			start[3+width] &= 0x7f
			want := width == format.VarintSize(size) && size != 128 && size != 16384
			if got := format.Peek(start, format.HLL, new(format.Header)) == format.NoFault; got != want {
				t.Fatalf("size %d in %d bytes: accepted is %v", size, width, got)
			}
		}
	}
}

func FuzzPacked(f *testing.F) {
	for _, sample := range packedSamples(f) {
		f.Add(sample)
		f.Add(unsealed(sample))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		judge(t, data)
		if len(data) >= 4 {
			judge(t, sealed(data))
		}
	})
}
