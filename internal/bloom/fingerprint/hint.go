package fingerprint

import (
	"math"

	"xtcprob/internal/mem"
)

// A set that is told how many keys to expect gets its blocks at once. But those keys may never come, and
// a few would commit every huge page. So the parts start in small tables, and move to their block when
// they have enough values to touch nearly all its small pages.

const (
	// largestHint bounds the blocks at 1 GiB. Linux grants far more than it has, if it is asked block by
	// block, so a mistaken hint would get the process killed and not an error.
	largestHint = 100_000_000
	// hintedPerEarly gives an early table four slots for each small page of the hinted one.
	hintedPerEarly = mem.SmallPage / 8 / 4
)

// takeHint gives a new set parts that are unlikely to grow before it has that many keys. It reports
// false for want of memory.
func (s *Set) takeHint(keys uint64) bool {
	mean := keys / partCount
	if !s.expect(mean + 4*uint64(math.Sqrt(float64(mean)))) {
		return false
	}
	if early := s.hintedSlots / hintedPerEarly; early > fewestSlots {
		if !s.allocUntouched(&s.early, partCount*early) {
			return false
		}
		s.startIn(mem.Words(s.early.Lines()), early)
	}
	return true
}

// expect gives a new set its blocks for that many values in each part, or as many as largestHint allows.
func (s *Set) expect(values uint64) bool {
	slots := fewestSlots
	for uint64(usualLimit(slots)) < values && usualLimit(slots) < largestHint/partCount {
		slots = nextSize(slots)
	}
	s.hintedSlots = slots
	perBlock := partsPerBlock(slots)
	for first := 0; first < partCount && slots > fewestSlots; first += perBlock {
		if !s.allocUntouched(&s.blocks[first], perBlock*slots) {
			return false
		}
	}
	return true
}

func (s *Set) allocUntouched(block *mem.Block, slots int) (ok bool) {
	*block, ok = s.self.Allocator().AllocLines(8 * uint64(slots))
	block.UseSmallPages()
	return ok
}

// moveToHinted moves a part, and the others of its block.
func (s *Set) moveToHinted(index int) {
	perBlock := partsPerBlock(s.hintedSlots)
	first := index &^ (perBlock - 1)
	s.blocks[first].UseHugePages()
	for i := range perBlock {
		p := &s.parts[first+i]
		early := p.slots
		p.setSlots(mem.Words(s.blocks[first].Lines())[i*s.hintedSlots:][:s.hintedSlots])
		for _, value := range early {
			if value != 0 {
				*p.find(value) = value
			}
		}
	}
}
