package hll

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/format"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/keys"
	"xtcprob/internal/mem"
	"xtcprob/internal/testkit"
)

var placedKinds = []Flags{0, Concurrent}

// alignedCopy starts on a cache line, and has no capacity beyond its length.
func alignedCopy(t testing.TB, data []byte) []byte {
	space := make([]byte, len(data)+mem.CacheLine)
	t.Cleanup(func() { runtime.KeepAlive(space) }) // The collector cannot see a handle's pointers.
	space = space[-mem.Address(space)%mem.CacheLine:]
	return space[:copy(space, data):len(data)]
}

func filledIn(t testing.TB, o Options, from, to int) (*Sketch, []byte) {
	memory := alignedCopy(t, bytes.Repeat([]byte{0xa5}, int(Footprint(o))))
	s := testkit.Keep(NewIn(o, memory))(t)
	testkit.AddRange(s, from, to)
	return s, memory
}

func mergeMany(s *Sketch, sources ...*Sketch) errs.Code {
	var merger Merger
	if code := merger.Begin(s, sources, 1); code != errs.OK {
		return code
	}
	for stripe := range merger.Stripes {
		merger.MergeStripe(stripe)
	}
	return merger.Finish()
}

func TestHandlesOfOneStateActAsOneSketch(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 14))
	for range 60 {
		o := Options{Precision: 4 + rng.IntN(7), Flags: placedKinds[rng.IntN(2)], Seed: rng.Uint64N(2)}
		first, memory := filledIn(t, o, 0, 0)
		handles, model := []*Sketch{first, testkit.Keep(Attach(memory))(t)}, filled(t, o, 0, 0)
		for range 20 {
			action, from := rng.IntN(5), rng.IntN(1000)
			to := from + rng.IntN([]int{30, 200}[rng.IntN(2)])
			for _, s := range []*Sketch{handles[rng.IntN(2)], model} {
				switch action {
				case 0:
					s.Clear()
				case 1:
					testkit.OK(t, s.Merge(filled(t, o, from, to)))
				case 2:
					column := keys.OfStrings(decimals(from, to))
					s.AddBatch(&column)
				default:
					testkit.AddRange(s, from, to)
				}
			}
			for _, s := range handles {
				sameState(t, "handle", s, model)
				sameState(t, "copy", testkit.Keep(s.Copy())(t), model)
				if s.Count() != model.Count() || s.Info().Exact != model.Info().Exact {
					t.Fatalf("counts %d, not %d", s.Count(), model.Count())
				}
			}
		}
	}
}

// An add that is killed between taking a slot and counting it leaves the size too low for ever.
func TestATokenThatWasNeverCountedHarmsNothing(t *testing.T) {
	for _, flags := range placedKinds {
		o := Options{Precision: 10, Flags: flags}
		for _, uncounted := range []uint32{1, 40} {
			s, _ := filledIn(t, o, 0, 40)
			s.live().early.size -= uncounted
			for n := 41; n < 150; n++ {
				testkit.AddRange(s, n-1, n)
				want := filled(t, o, 0, n)
				sameState(t, "survivor", s, want)
				if s.Count() != want.Count() {
					t.Fatalf("%d keys count as %d", n, s.Count())
				}
			}
		}
	}
}

// readings returns the sketch as each way of reading placed memory sees it.
func readings(t *testing.T, memory []byte) map[string]*Sketch {
	s := testkit.Keep(Attach(memory))(t)
	restore := func(data []byte) *Sketch {
		r := format.FromBuffer(data)
		return testkit.Keep(Restore(&r))(t)
	}
	packed := make([]byte, s.PackSize())
	size, code := s.Pack(packed)
	testkit.OK(t, code)
	merged, many, fromBytes := filled(t, s.Options(), 0, 0), filled(t, s.Options(), 0, 0), filled(t, s.Options(), 0, 0)
	testkit.OK(t, merged.Merge(s))
	testkit.OK(t, mergeMany(many, s))
	testkit.OK(t, fromBytes.MergeBytes(memory))
	return map[string]*Sketch{
		"attach": s, "import": restore(memory), "export": restore(testkit.Export(t, s)), "pack": restore(packed[:size]),
		"copy": testkit.Keep(s.Copy())(t), "merge": merged, "merge many": many, "merge bytes": fromBytes,
	}
}

func registersOf(t *testing.T, s *Sketch, precision int) []byte {
	return registersFor(t, testkit.Keep(s.Fold(precision))(t))
}

func earlyTokensOf(t *testing.T, o Options, keys int) earlyTokens {
	s, _ := filledIn(t, o, 0, keys)
	return *s.live().early
}

// After a power cut, the page with the tokens may be older or newer than those with the registers.
func TestRegistersOverruleTokens(t *testing.T) {
	for _, flags := range placedKinds {
		for _, precision := range []int{4, 6, 9, 14} {
			for _, c := range []struct{ tokens, keys int }{{50, 20000}, {0, 20000}, {100, 400}, {50, 51}, {50, 90}, {0, 30}, {50, 20}, {50, 0}} {
				o := Options{Precision: precision, Flags: flags}
				s, memory := filledIn(t, o, 0, c.keys)
				*s.live().early = earlyTokensOf(t, o, c.tokens)
				want := filled(t, o, 0, c.keys)
				// With few registers, a key can leave no mark that would show its token to be wrong.
				countable := c.keys > exactLimit || precision == 14
				for way, got := range readings(t, memory) {
					count := want.Count()
					if c.keys > c.tokens && (way == "export" || way == "pack") {
						count = max(count, exactLimit+1) // These hold the registers alone.
					}
					if exact := got.Info().Exact; countable && (got.Count() != count || exact != (c.keys <= c.tokens)) {
						t.Errorf("%s, %+v, %+v: counts %d, not %d; exact is %t", way, o, c, got.Count(), count, exact)
					}
					for _, lower := range []int{precision, estimate.MinPrecision} {
						if !bytes.Equal(registersOf(t, got, lower), registersOf(t, want, lower)) {
							t.Errorf("%s, %+v, %+v: other registers at precision %d", way, o, c, lower)
						}
					}
				}
				if common, _ := s.Intersection(want); c.keys > exactLimit && (common.Low > float64(want.Count()) || common.High < float64(want.Count())) {
					t.Errorf("%+v, %+v: has %v in common with its own keys", o, c, common)
				}
			}
		}
	}
}

func TestKeysWithLostTokensCountOnceWhenAddedAgain(t *testing.T) {
	for _, flags := range placedKinds {
		o := Options{Precision: 14, Flags: flags}
		s, memory := filledIn(t, o, 0, 60)
		*s.live().early = earlyTokensOf(t, o, 50)
		all := readings(t, memory)
		all["copy of a copy"] = testkit.Keep(all["copy"].Copy())(t)
		all["fold"] = testkit.Keep(s.Fold(13))(t)
		all["sparse"] = filled(t, Options{Precision: 14, Flags: Sparse}, 0, 0)
		testkit.OK(t, all["sparse"].Merge(s))
		for way, got := range all {
			before := got.Count()
			testkit.AddRange(got, 0, 60)
			keepsTokens := way != "export" && way != "pack" && way != "sparse"
			if exact := got.Info().Exact; got.Count() != before || exact != keepsTokens || exact && before != 60 {
				t.Errorf("%s, flags %d: counts %d and then %d; exact is %t", way, flags, before, got.Count(), exact)
			}
			got.Clear()
			if got.Count() != 0 || !got.Info().Exact {
				t.Errorf("%s, flags %d: not as new once cleared", way, flags)
			}
		}
	}
}

// A reader that mistook an add under way for a lost token would invent a key, or give up exactness.
func TestRacingAddsContradictNothing(t *testing.T) {
	o := Options{Precision: 12, Flags: Concurrent}
	for range 100 {
		s, _ := filledIn(t, o, 0, 0)
		var adding sync.WaitGroup
		adding.Add(1)
		go func() {
			defer adding.Done()
			for from := 0; from < exactLimit; from += 10 {
				column := keys.OfStrings(decimals(from, from+5))
				s.AddBatch(&column)
				testkit.AddRange(s, from+5, from+10)
				runtime.Gosched()
			}
		}()
		seen := filled(t, o, 0, 0)
		for seen.Count() < exactLimit && s.Info().Exact {
			testkit.OK(t, seen.Merge(s))
		}
		adding.Wait()
		if !s.Info().Exact || seen.Count() != exactLimit || seen.Merge(s) != errs.OK || seen.Count() != exactLimit {
			t.Fatalf("saw %d keys, and then %+v", seen.Count(), s.Info())
		}
	}
}

func TestAttachRefusesImpossibleHeaders(t *testing.T) {
	for name, header := range map[string]format.Header{
		"precision 3":         {Parameters: [4]uint64{3}},
		"precision 19":        {Parameters: [4]uint64{19}},
		"precision 2^32 + 8":  {Parameters: [4]uint64{1<<32 + 8}},
		"reserved word":       {Parameters: [4]uint64{8, 0, 0, 1}},
		"sparse":              {Parameters: [4]uint64{8}, Flags: uint32(Sparse)},
		"blocked":             {Parameters: [4]uint64{8}, Flags: 2},
		"larger than the len": {Parameters: [4]uint64{18}, Flags: uint32(Concurrent)},
	} {
		s, memory := filledIn(t, Options{Precision: 18}, 0, 0)
		header.Kind, header.Hasher = format.HLL, s.hasher()
		format.Place(memory, &header)
		if _, code := Attach(memory); code != errs.Invalid {
			t.Errorf("%s: got %d", name, code)
		}
	}
}

// useDamaged makes every call, and checks that no impossible token or register gets out.
func useDamaged(t *testing.T, s *Sketch) {
	o := s.Options()
	o.Flags = Sparse
	others := []*Sketch{s, filled(t, o, 0, 0), filled(t, o, 0, 20), filled(t, s.Options(), 0, 300)}
	s.Count()
	s.Info()
	for method := estimate.Best; method.Valid(); method++ {
		e, code := s.Estimate(method)
		checkInterval(t, e, code)
	}
	for _, other := range others {
		e, code := s.Intersection(other)
		checkInterval(t, e, code)
		e, code = other.Intersection(s)
		checkInterval(t, e, code)
	}
	stored := testkit.Export(t, others[3])
	for _, other := range others {
		testkit.OK(t, other.Merge(s))
		checkPossible(t, other)
		other.Count()
	}
	checkPossible(t, s)
	checkPossible(t, testkit.Keep(s.Fold(estimate.MinPrecision))(t))

	testkit.OK(t, mergeMany(s, others...))
	testkit.OK(t, s.MergeBytes(stored))
	s.Clear()
	testkit.AddRange(s, 0, 3)
	sameState(t, "cleared", s, filled(t, s.Options(), 0, 3))
}

func checkInterval(t *testing.T, e estimate.Interval, code errs.Code) {
	if code != errs.OK || !(e.Low >= 0 && e.Low <= e.Value && e.Value <= e.High) {
		t.Fatalf("got %+v and error %d", e, code)
	}
}

func checkPossible(t *testing.T, s *Sketch) {
	var snap snapshot
	testkit.OK(t, s.snapshot(&snap))
	defer snap.free()
	tokens, _ := snap.tokens()
	for i, token := range tokens {
		if !possibleToken(token) || i > 0 && token <= tokens[i-1] {
			t.Fatalf("token %d is %x", i, token)
		}
	}
	if slices.ContainsFunc(snap.registers, func(r byte) bool { return !register.Possible(r, s.precision()) }) {
		t.Fatal("a register is impossible")
	}
	testkit.Export(t, s)
	_, code := s.Pack(make([]byte, s.PackSize()))
	testkit.OK(t, code)
}

// The header has a checksum, which a fuzzer cannot guess. So the data is tried as whole memory, and
// then as the registers and tokens behind a sound header.
func FuzzAttach(f *testing.F) {
	for i, n := range []int{0, 5, 100, 101, 3000} {
		_, memory := filledIn(f, Options{Precision: 4 + i}, 0, n)
		f.Add(memory, uint8(i), i%2 == 0)
		f.Add(memory[format.HeaderSize+mem.CacheLine:], uint8(i), i%2 == 1)
	}
	for _, value := range []byte{1, 13, 0x7f, 0xff} {
		f.Add(bytes.Repeat([]byte{value}, 1000), uint8(4), false)
		f.Add(bytes.Repeat([]byte{value}, 16+4*50), uint8(0), true)
	}
	f.Add(append(make([]byte, 16+4*earlySlots), 101), uint8(0), false) // no token and no register
	f.Fuzz(func(t *testing.T, data []byte, precision uint8, concurrent bool) {
		if s, code := Attach(alignedCopy(t, data)); code == errs.OK {
			useDamaged(t, testkit.Keep(s, code)(t))
		} else if code != errs.Invalid && code != errs.Version {
			t.Fatalf("got error %d", code)
		}
		o := Options{Precision: estimate.MinPrecision + int(precision%7)}
		if concurrent {
			o.Flags = Concurrent
		}
		s, memory := filledIn(t, o, 0, 0)
		state := memory[format.HeaderSize+len(s.live().counters)*mem.CacheLine:]
		copy(state, data)
		column := keys.OfStrings(decimals(0, 70))
		s.AddBatch(&column)
		s.Add("one more")
		clear(state)
		copy(state, data)
		useDamaged(t, s)
	})
}
