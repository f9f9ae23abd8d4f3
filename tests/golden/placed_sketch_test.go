package golden

import (
	"bytes"
	"encoding/binary"
	"runtime"
	"slices"
	"testing"

	"xtcprob/internal/hashing"
	"xtcprob/internal/hll"
	"xtcprob/internal/mem"
	"xtcprob/internal/testkit"
)

var placedSketches = map[string]struct {
	options        hll.Options
	keys, counters int
}{
	"hll-tokens-100":       {hll.Options{Precision: 4}, 100, 1},
	"hll-registers-100000": {hll.Options{Precision: 12}, 100000, 1},
	"hll-concurrent-10000": {hll.Options{Precision: 8, Flags: hll.Concurrent, Hash: hashing.XXH128, Seed: 7}, 10000, 64},
}

func TestPlacedSketches(t *testing.T) {
	for name, c := range placedSketches {
		space := make([]byte, hll.Footprint(c.options)+mem.CacheLine)
		t.Cleanup(func() { runtime.KeepAlive(space) }) // The collector cannot see a handle's pointers.
		memory := space[-mem.Address(space)%mem.CacheLine:][:hll.Footprint(c.options)]
		testkit.AddRange(testkit.Keep(hll.NewIn(c.options, memory))(t), 0, c.keys)
		want := readGolden(t, "placed/"+name+".mem", memory)

		// Which counter an add chooses depends on the address of its stack.
		registersAt := 64 + 64*c.counters
		if !bytes.Equal(memory[:64], want[:64]) || !bytes.Equal(memory[registersAt:], want[registersAt:]) {
			t.Errorf("%s: the same keys now give other bytes", name)
		}

		ordinary := testkit.Keep(hll.New(c.options))(t)
		testkit.AddRange(ordinary, 0, c.keys)
		export := testkit.Export(t, ordinary)
		copy(memory, want)
		if !bytes.Equal(testkit.Export(t, testkit.Keep(hll.Attach(memory))(t)), export) {
			t.Errorf("%s: attaches as another sketch", name)
		}
		additions, payload := readAsDocumented(want, c.counters)
		if additions != uint64(c.keys) || !bytes.Equal(payload, export[64:len(export)-8]) {
			t.Errorf("%s: the layout is not the documented one", name)
		}
	}
}

// readAsDocumented follows docs/format-placed.md, and returns the sorted tokens or else the registers.
func readAsDocumented(memory []byte, counters int) (additions uint64, payload []byte) {
	for i := range counters {
		additions += binary.LittleEndian.Uint64(memory[64+64*i:])
	}
	m, state := 1<<memory[24], memory[64+64*counters:]
	if binary.LittleEndian.Uint32(state[m+512:]) > 100 {
		return additions, state[:m]
	}
	var tokens []uint32
	for slot := range slices.Chunk(state[m:m+512], 4) {
		if token := binary.LittleEndian.Uint32(slot); token != 0 {
			tokens = append(tokens, token)
		}
	}
	for _, token := range slices.Sorted(slices.Values(tokens)) {
		payload = binary.LittleEndian.AppendUint32(payload, token)
	}
	return additions, payload
}
