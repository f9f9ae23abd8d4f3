package hashing

import (
	"encoding/binary"
	"math"
	"strconv"
	"testing"
)

// The input and the seed of the self-test that xxHash publishes.
const sanitySeed = 11400714785074694797

func sanityInput(length int) string {
	input := make([]byte, length)
	state := uint64(2654435761)
	for i := range input {
		input[i] = byte(state >> 56)
		state *= sanitySeed
	}
	return string(input)
}

func TestXXH3Vectors(t *testing.T) {
	for _, v := range []struct {
		kind   Kind
		length int
		seed   uint64
		want   Sum
	}{
		{XXH3, 0, 0, Sum{0x2D06800538D394C2, Golden}},
		{XXH3, 1, 0, Sum{0xC44BDFF4074EECDB, Golden}},
		{XXH3, 6, 0, Sum{0x27B56A84CD2D7325, Golden}},
		{XXH3, 12, 0, Sum{0xA713DAF0DFBB77E7, Golden}},
		{XXH3, 48, 0, Sum{0x397DA259ECBA1F11, Golden}},
		{XXH3, 195, 0, Sum{0xCD94217EE362EC3A, Golden}},
		{XXH3, 403, 0, Sum{0xCDEB804D65C6DEA4, Golden}},
		{XXH3, 2048, 0, Sum{0xDD59E2C3A5F038E0, Golden}},
		{XXH3, 0, sanitySeed, Sum{0xA8A6B918B2F0364A, Golden}},
		{XXH3, 6, sanitySeed, Sum{0x84589C116AB59AB9, Golden}},
		{XXH3, 403, sanitySeed, Sum{0x6259F6ECFD6443FD, Golden}},
		{XXH128, 0, 0, Sum{0x6001C324468D497F, 0x99AA06D3014798D8}},
		{XXH128, 6, 0, Sum{0x3E7039BDDA43CFC6, 0x082AFE0B8162D12A}},
		{XXH128, 12, 0, Sum{0x061A192713F69AD9, 0x6E3EFD8FC7802B18}},
		{XXH128, 403, 0, Sum{0xCDEB804D65C6DEA4, 0x1B6DE21E332DD73D}},
		{XXH128, 6, 2654435761, Sum{0x269D8F70BE98856E, 0x5A865B5389ABD2B1}},
	} {
		if got := New(v.kind, v.seed).Key(sanityInput(v.length)); got != v.want {
			t.Errorf("%+v: got %x", v, got)
		}
	}
}

// SMHasher's verification hashes 256 keys, each with its own seed, and then their hashes.
func TestMurmur3Vector(t *testing.T) {
	var key, hashes []byte
	for i := range 256 {
		sum := New(Murmur3, uint64(256-i)).Key(string(key))
		hashes = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(hashes, sum.First), sum.Second)
		key = append(key, byte(i))
	}
	if got := uint32(murmur3(string(hashes), 0).First); got != 0x6384BA69 {
		t.Errorf("got %x", got)
	}
}

func TestFNV1aVectors(t *testing.T) {
	for key, want := range map[string]uint64{"": 0xcbf29ce484222325, "a": 0xaf63dc4c8601ec8c, "foobar": 0x85944171f73967e8} {
		if got := New(FNV1a, 0).Key(key).First; got != mix(want) {
			t.Errorf("%q: got %x", key, got)
		}
	}
}

// The first output of SplitMix64 from state 0.
func TestMixVector(t *testing.T) {
	if got := mix(Golden); got != 0xe220a8397b1dcdaf {
		t.Errorf("got %x", got)
	}
}

// Both sketches index by the top bits, which is where weak hashes of related keys agree.
func TestRelatedKeysSpreadOverTopBits(t *testing.T) {
	const cells, n = 1 << 10, 1 << 17
	sources := map[string]func(i int) Sum{
		"FNV-1a":      func(i int) Sum { return New(FNV1a, 0).Key("user:" + strconv.Itoa(i)) },
		"small ids":   func(i int) Sum { return New(XXH3, 0).ID(uint64(i)) },
		"spaced ids":  func(i int) Sum { return New(XXH3, 0).ID(uint64(i) << 40) },
		"near seeds":  func(i int) Sum { return New(XXH3, uint64(i%256)).ID(uint64(i / 256)) },
		"MurmurHash3": func(i int) Sum { return New(Murmur3, 5).Key(strconv.Itoa(i)) },
	}
	for name, source := range sources {
		var counts [cells]float64
		for i := range n {
			counts[source(i).First>>54]++
		}
		chiSquare := 0.0
		for _, count := range counts {
			chiSquare += (count - n/cells) * (count - n/cells) / (n / cells)
		}
		if math.Abs(chiSquare-(cells-1)) > 4*math.Sqrt(2*(cells-1)) {
			t.Errorf("%s: chi-square %.0f with %d degrees of freedom", name, chiSquare, cells-1)
		}
	}
}

// This is the figure in the CAVEATS of xtc_prob_options(3).
func TestNeighbouringSeedsHaveHashesInCommon(t *testing.T) {
	distinct := map[Sum]bool{}
	for i := range 1000 {
		distinct[New(XXH3, 1).Key(strconv.Itoa(i))] = true
		distinct[New(XXH3, 2).Key(strconv.Itoa(i))] = true
	}
	if common := 2000 - len(distinct); common != 900 {
		t.Errorf("%d in common", common)
	}
}
