package codec

import (
	"bytes"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"xtcprob/internal/cpu"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/testkit"
)

// drawRegisters draws the registers of a sketch with so many keys per register.
func drawRegisters(rng *rand.Rand, precision int, load float64) []byte {
	cumulative := chances(load)
	for i := 1; i < len(cumulative); i++ {
		cumulative[i] += cumulative[i-1]
	}
	registers := make([]byte, 1<<precision)
	for i := range registers {
		value, _ := slices.BinarySearch(cumulative[:], rng.Float64())
		registers[i] = byte(min(value, 4*(67-precision)+3))
	}
	return registers
}

func drawTokens(rng *rand.Rand, n int) []uint32 {
	tokens := make([]uint32, n)
	for i := range tokens {
		tokens[i] = rng.Uint32()&^63 | uint32(bits.LeadingZeros32(rng.Uint32())+1)
	}
	slices.Sort(tokens)
	return slices.Compact(tokens)
}

// pack also checks that the size is as promised, and that nothing after it is written.
func pack(t testing.TB, s Source, precision int) Payload {
	t.Helper()
	space := bytes.Repeat([]byte{0xa5}, s.Size+16)
	encoding, size := s.WritePacked(space)
	if size != s.PackedSize() || size > s.Size || bytes.Count(space[size:], []byte{0xa5}) != len(space)-size {
		t.Fatalf("wrote %d bytes or more, of %d promised", size, s.PackedSize())
	}
	return Payload{Bytes: space[:size:size], Encoding: encoding, Precision: precision, MaxTokens: 1 << 16, Packed: true}
}

// unpack needs a valid payload.
func unpack(p Payload) Source {
	registers := make([]byte, 1<<p.Precision)
	if p.Encoding.Plain() == Registers {
		p.CopyRegisters(registers)
		return FromRegisters(registers, p.Precision)
	}
	var list ListReader
	var items []uint32
	list.OpenValid(&p)
	for some := list.Next(); len(some) > 0; some = list.Next() {
		items = append(items, some...)
	}
	if p.Encoding.Plain() == Tokens {
		return FromTokens(items)
	}
	for _, pair := range items {
		index, value := SplitPair(pair)
		registers[index] = value
	}
	return FromRegisters(registers, p.Precision)
}

func roundTrip(t *testing.T, s Source, precision int) Payload {
	t.Helper()
	p := pack(t, s, precision)
	if copied := p; !copied.Valid() {
		t.Fatalf("precision %d: encoding %d is refused", precision, p.Encoding)
	}
	if back := unpack(p); s.Size > 0 && (!slices.Equal(back.tokens, s.tokens) || !bytes.Equal(back.registers, s.registers)) {
		t.Fatalf("precision %d: encoding %d changes the contents", precision, p.Encoding)
	}
	return p
}

func TestRegistersComeBackAtEveryLoad(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for precision := 4; precision <= 18; precision++ {
			// Small sketches visit every model, and large ones a few.
			for doublings := -8.0; doublings < min(66, 12*float64(19-precision)); doublings += min(max(0.22, math.Ldexp(0.9, precision-10)), 7) {
				roundTrip(t, FromRegisters(drawRegisters(rng, precision, math.Exp2(doublings)), precision), precision)
			}
		}
	})
}

func TestSkewedRegistersComeBack(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 4))
		seen := map[Encoding]bool{}
		for range 600 {
			precision := 4 + rng.IntN(8)
			registers := drawRegisters(rng, precision, math.Exp2(rng.Float64()*16-6))
			// A stretch becomes empty, one value, or any values.
			from, style, value := rng.IntN(len(registers)), rng.IntN(3), byte(0)
			for i := range rng.IntN(len(registers)+1) >> (3 * rng.IntN(3)) {
				for again := style == 2 || style == 1 && i == 0; again; again = !register.Possible(value, precision) {
					value = byte(rng.Uint32())
				}
				registers[(from+i)%len(registers)] = value
			}
			seen[roundTrip(t, FromRegisters(registers, precision), precision).Encoding] = true
		}
		if !seen[Pairs] || !seen[Registers] || !seen[CompressedPairs] || !seen[CompressedRegisters] {
			t.Errorf("only these encodings were tried: %v", seen)
		}
		for value := 12; value < 256; value++ {
			if register.Possible(byte(value), 4) {
				roundTrip(t, FromRegisters(bytes.Repeat([]byte{byte(value)}, 16), 4), 4)
			}
			if register.Possible(byte(value), 9) {
				roundTrip(t, FromRegisters(bytes.Repeat([]byte{byte(value)}, 512), 9), 9)
			}
		}
	})
}

func TestTokensComeBack(t *testing.T) { testkit.EachKernel(t, testTokensComeBack) }

func testTokensComeBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for n := 0; n < 600; n += 1 + n/40 {
		roundTrip(t, FromTokens(drawTokens(rng, n)), 14)
	}
	roundTrip(t, FromTokens(drawTokens(rng, 1<<16)), 18)
	var lowest, highest []uint32
	for i := range uint32(1000) {
		lowest = append(lowest, i/39<<6|(i%39+1))
		highest = append(highest, (1<<26-1000+i)<<6|39)
		if i%37 == 0 {
			roundTrip(t, FromTokens(lowest), 14)
			roundTrip(t, FromTokens(highest), 14)
			roundTrip(t, FromTokens(append(slices.Clone(lowest), math.MaxUint32&^63|1)), 14)
		}
	}
}

// The entropy of a full sketch is 8,180 bytes. The loads cover every model that a full one can use.
func TestFullSketchesStayNearTheirEntropy(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	largest := 0
	for doublings := 0.0; doublings < 40; doublings += 0.1 + doublings/20 {
		source := FromRegisters(drawRegisters(rng, 14, math.Exp2(doublings)), 14)
		largest = max(largest, source.PackedSize())
	}
	if largest > 8400-10 {
		t.Errorf("a payload took %d bytes", largest)
	}
}

func checkOneSpelling(t *testing.T, p Payload) (accepted bool) {
	if copied := p; !copied.Valid() {
		return false
	}
	if again := pack(t, unpack(p), p.Precision); again.Encoding != p.Encoding || !bytes.Equal(again.Bytes, p.Bytes) {
		t.Fatalf("accepted %+v, but would write %+v", p, again)
	}
	return true
}

func samples(t testing.TB) (all []Payload) {
	rng := rand.New(rand.NewPCG(9, 10))
	for _, n := range []int{0, 1, 3, 4, 9, 40, 300} {
		all = append(all, pack(t, FromTokens(drawTokens(rng, n)), 12))
	}
	for _, precision := range []int{4, 5, 8} {
		for _, load := range []float64{0.1, 0.25, 0.35, 3, 1e4, 1e18} {
			all = append(all, pack(t, FromRegisters(drawRegisters(rng, precision, load), precision), precision))
		}
	}
	return all
}

func TestEachStateHasOneSpelling(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		for _, sample := range samples(t) {
			try := func(encoding Encoding, data []byte) {
				changed := sample
				changed.Encoding, changed.Bytes = encoding, slices.Clip(data)
				checkOneSpelling(t, changed)
			}
			source := unpack(sample)
			plain, compressed := make([]byte, source.Size), make([]byte, source.compress(nil))
			source.WritePlain(plain)
			source.compress(compressed)
			for encoding := Tokens; encoding <= CompressedRegisters; encoding++ {
				try(encoding, plain)
				try(encoding, compressed)
			}
			stride := 1 + len(sample.Bytes)/200*2 // odd, to reach every place in a byte
			for bit := 0; bit < 8*len(sample.Bytes); bit += stride {
				flipped := slices.Clone(sample.Bytes)
				flipped[bit/8] ^= 1 << (bit % 8)
				try(sample.Encoding, flipped)
			}
			for at := len(sample.Bytes); at >= 0; at -= stride {
				try(sample.Encoding, sample.Bytes[:at])
				try(sample.Encoding, slices.Insert(slices.Clone(sample.Bytes), at, 0))
			}
		}
	})
}

// No change of a few bits gives these, since they decode well.
func TestOtherWaysToCompressAreRefused(t *testing.T) {
	registers := drawRegisters(rand.New(rand.NewPCG(11, 12)), 8, 100)
	mean := register.Survey(registers, 8).Sum >> 8
	valid := func(registers []byte, mean int, change func(*registerWriter)) bool {
		var w registerWriter
		w.prepare(modelFor(mean))
		change(&w)
		out := make([]byte, 1024)
		p := Payload{Bytes: out[:w.write(registers, mean, out)], Encoding: CompressedRegisters, Precision: 8, Packed: true}
		return p.Valid()
	}
	asItIs := func(*registerWriter) {}
	mostlyEmpty := append(make([]byte, 256-63), bytes.Repeat([]byte{16}, 63)...)
	for name, accepted := range map[string]bool{
		"the right way":       !valid(registers, mean, asItIs),
		"another model":       valid(registers, mean+1, asItIs),
		"another first state": valid(registers, mean, func(w *registerWriter) { w.state[2]++ }),
		"a needless escape":   valid(registers, mean, func(w *registerWriter) { w.rules[44] = w.rules[escape] }),
		"too few in use":      valid(mostlyEmpty, 3, asItIs),
	} {
		if accepted {
			t.Errorf("misjudged: %s", name)
		}
	}
}

func FuzzPayload(f *testing.F) {
	for _, p := range samples(f) {
		f.Add(byte(p.Encoding-1), byte(p.Precision-4), p.Bytes)
	}
	f.Fuzz(func(t *testing.T, encoding, precision byte, data []byte) {
		p := Payload{Bytes: data, Encoding: Encoding(1 + encoding%6), Precision: 4 + int(precision%15), MaxTokens: 1 << 16, Packed: true}
		cpu.Use(cpu.NoKernels)
		portable := checkOneSpelling(t, p)
		cpu.Use(cpu.AllKernels)
		if checkOneSpelling(t, p) != portable {
			t.Error("the kernels and their twins disagree")
		}
	})
}
