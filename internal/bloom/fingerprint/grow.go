package fingerprint

import (
	"math"
	"slices"

	"xtcprob/internal/mem"
)

// Neighbouring parts lie in one block of up to one huge page, and grow together. Only one block is
// ever held twice, so the peak stays near the final size. A block for each part would leave holes
// in the C library's heap, and would get no huge pages.

const (
	// fewestSlots keeps an empty set below 64 KiB.
	fewestSlots = 2 * lineSlots
	// Parts below doubleFrom slots grow fourfold, which saves time while the set is under 8 MiB.
	doubleFrom, fastestGrowth = 4096, 4
	// mostSlots keeps a part's count within 32 bits. The set then takes 4 TiB.
	mostSlots = 1 << 31
)

// loadIn16 is the highest load that keeps searches short. Just after doubling, it gives 19.7 bytes
// per key.
const loadIn16 = 13

func usualLimit(slots int) uint32 { return uint32(slots / 16 * loadIn16) }

func partsPerBlock(slots int) int { return max(1, min(mem.HugePage/8/slots, partCount)) }

// reserve grows a part until count values are within its usual limit.
func (s *Set) reserve(index int, count uint64) bool {
	for count > uint64(usualLimit(len(s.parts[index].slots))) {
		if !s.grow(index) {
			return false
		}
	}
	return true
}

func nextSize(slots int) int {
	if slots < doubleFrom {
		return fastestGrowth * slots
	}
	return 2 * slots
}

// makeRoom serves a part that is at its limit. Without memory, the part takes a few more values
// before it asks again, until searches would be too slow. Then it is full.
//
//go:noinline
func (s *Set) makeRoom(index int) {
	if s.grow(index) {
		return
	}
	s.Shortages++
	p := &s.parts[index]
	p.limit += uint32(max(len(p.slots)/64, 1))
	if p.limit > uint32(len(p.slots)/16*15) {
		p.limit = 0
	}
}

// grow enlarges the parts of one block. If there is no memory, it changes nothing.
func (s *Set) grow(index int) bool {
	from := len(s.parts[index].slots)
	if from < s.hintedSlots {
		s.moveToHinted(index)
		return true
	}
	if uint64(from) >= min(mostSlots, math.MaxInt/16) {
		return false
	}
	to := nextSize(from)
	moving, perBlock := partsPerBlock(from), partsPerBlock(to)
	first, allocator := index&^(moving-1), s.self.Allocator()

	var blocks [fastestGrowth]mem.Block
	scratch, ok := allocator.Alloc(uint64(to / lineSlots))
	for i := 0; ok && i < moving/perBlock; i++ {
		blocks[i], ok = allocator.AllocLines(8 * uint64(perBlock*to))
	}
	if ok {
		for i := range moving {
			s.parts[first+i].moveTo(mem.Words(blocks[i/perBlock].Lines())[i%perBlock*to:][:to], scratch.Bytes())
		}
		for i := range moving / perBlock {
			s.blocks[first+i*perBlock], blocks[i] = blocks[i], s.blocks[first+i*perBlock]
		}
	}
	for i := range blocks {
		blocks[i].Free()
	}
	scratch.Free()
	return ok
}

// moveTo puts the values in a larger, empty table, and spoils the old one.
func (p *part) moveTo(slots []uint64, scratch []byte) {
	if p.count > 0 {
		clear(scratch)
		m := mover{slots: slots, used: scratch}
		// Values that have wrapped around the end move last, so that all stay in order.
		firstRun := p.slots[:slices.Index(p.slots, 0)]
		for at, value := range firstRun {
			if home(value, len(p.slots)) <= uint64(at) {
				m.put(firstRun[at:][:1])
				firstRun[at] = 0
			}
		}
		m.put(p.slots[len(firstRun):])
		m.put(firstRun)
	}
	p.setSlots(slots)
}

func (p *part) setSlots(slots []uint64) {
	p.slots = slots
	if !p.full() {
		p.limit = usualLimit(len(slots))
	}
}

// A mover fills a table. It counts the used slots of each line, which is quicker than searching it.
type mover struct {
	slots            []uint64
	used             []byte
	fullFrom, fullTo uint64 // the latest run of full lines, which no value need cross again
}

// put skips zeros.
func (m *mover) put(values []uint64) {
	slots, used := m.slots, m.used
	for _, value := range values {
		if value == 0 {
			continue
		}
		line := home(value, len(slots)) / lineSlots
		if *mem.At(used, line) == lineSlots {
			if line < m.fullFrom || line > m.fullTo {
				m.fullFrom, m.fullTo = line, line
			}
			for *mem.At(used, m.fullTo&uint64(len(used)-1)) == lineSlots {
				m.fullTo++
			}
			line = m.fullTo & uint64(len(used)-1)
		}
		*mem.At(slots, line*lineSlots+uint64(*mem.At(used, line))) = value
		*mem.At(used, line)++
	}
}
