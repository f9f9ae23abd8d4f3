package golden

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
	"testing"

	"github.com/zeebo/xxh3"

	"xtcprob/internal/bloom"
	"xtcprob/internal/format"
	"xtcprob/internal/testkit"
)

// This reader of filters with fingerprints follows docs/format.md, and shares no code with the library.

type part struct {
	values []uint64
	full   bool
}

func readParts(t *testing.T, data []byte) (parts [256]part) {
	le := binary.LittleEndian
	n := le.Uint64(data[32:])
	if string(data[8:16]) != "\x03\x00\x04\x02\x18\x00\x00\x00" || le.Uint64(data[24:]) != 2048+8*n ||
		!bytes.Equal(data[40:64], make([]byte, 24)) {
		t.Fatalf("a wrong header: %x", data[:64])
	}
	rest := data[64+2048 : len(data)-8]
	for i := range parts {
		for range le.Uint32(data[64+8*i:]) {
			parts[i].values, rest = append(parts[i].values, le.Uint64(rest)), rest[8:]
		}
		if parts[i].full = le.Uint32(data[68+8*i:]) == 1; !slices.IsSorted(parts[i].values) {
			t.Fatalf("part %d is out of order", i)
		}
	}
	if len(rest) != 0 {
		t.Fatalf("%d bytes are in no part", len(rest))
	}
	return parts
}

func mayContain(parts *[256]part, key string) bool {
	hash := xxh3.HashString128(key)
	x := bits.RotateLeft64(hash.Lo*0xda942042e4dd58b5, 8)
	return parts[x%256].full || slices.Contains(parts[x%256].values, max(x+hash.Hi, 1))
}

// The second file is the first with parts 5 and 255 marked as full, as for want of memory.
func TestFingerprintsFollowThePage(t *testing.T) {
	sound := readGolden(t, "v3/bloom-fingerprints-1000.xtc", nil)
	marked := slices.Clone(sound[:len(sound)-8])
	marked[68+8*5], marked[68+8*255] = 1, 1
	for full, stored := range map[int][]byte{0: sound, 2: readGolden(t, "v3/starved/bloom-fingerprints-1000.xtc", testkit.Seal(marked))} {
		r := format.FromBuffer(stored)
		parts, filter := readParts(t, stored), testkit.Keep(bloom.Restore(&r))(t)
		wrong := 0
		for i := range 5000 {
			found := mayContain(&parts, strconv.Itoa(i))
			if found != filter.MayContain(strconv.Itoa(i)) || i < 1000 && !found {
				t.Fatalf("key %d, with %d full parts", i, full)
			}
			if i >= 1000 && found {
				wrong++
			}
		}
		if (wrong > 0) != (full > 0) || int(256*filter.Info().RateNow) != full || !bytes.Equal(testkit.Export(t, filter), stored) {
			t.Errorf("%d full parts: %d false positives, and %+v", full, wrong, filter.Info())
		}
	}
}
