package register

import "xtcprob/internal/estimate"

// Pairs counts the cells of two sketches, A and B, side by side: see estimate.Joint. A cell is one
// level of one register.
type Pairs struct {
	a, b Levels
	// union[level] counts the pairs whose higher register is at that level.
	union [64]uint32
	// hits counts, by how they are hit, the cells that both sketches know. It lacks those above both
	// registers, so its counts of estimate.HitNeither are not used.
	hits [64][4]uint32
}

// Count adds the registers of both sketches at the same indexes.
func (p *Pairs) Count(a, b []byte) {
	p.a.count(a)
	p.b.count(b)
	b = b[:len(a)]
	for i := range a {
		level := uint(max(a[i], b[i]) / 4)
		cellsA, cellsB := cellsUpTo(level, a[i]), cellsUpTo(level, b[i])
		p.union[level]++
		p.hits[level][(cellsA>>2|cellsB>>1&2)%4]++
		p.hits[(level-1)%64][cellsA>>1&1|cellsB&2]++
		p.hits[(level-2)%64][cellsA&1|cellsB<<1&2]++
	}
}

// cellsUpTo returns a bit for each of three levels that the register has seen. The highest of them
// is `level`, and the register is no higher.
func cellsUpTo(level uint, register byte) uint {
	return uint(4|register&3) >> ((level - uint(register/4)) % 64)
}

// CountB adds registers of B, where A has tokens and so knows every cell. Each cell that A has hit
// there must then go to CountCellOfA.
func (p *Pairs) CountB(b []byte) {
	p.b.count(b)
	p.a.Top[0] += uint32(len(b))
	p.union = p.b.Top
}

// CountCellOfA adds the highest cell of a register of A, beside B's register at the same index.
func (p *Pairs) CountCellOfA(a, b byte) {
	level, levelB := uint(a/4), uint(b/4)
	p.a.Seen[level]++
	switch {
	case level > levelB:
		p.hits[level][estimate.HitA]++
	case level+2 >= levelB:
		p.hits[level][estimate.HitA|uint(4|b&3)>>(level+2-levelB)&1*estimate.HitB]++
	}
}

// Tally restates the counts by rank. If A has tokens, nothing hides a cell of B from the count.
func (p *Pairs) Tally(joint *estimate.Joint, aHasTokens bool) {
	var knownA, knownB, knownBoth uint32
	for level := range len(p.union) + 2 {
		if level < len(p.union) {
			knownA, knownB, knownBoth = knownA+p.a.Top[level], knownB+p.b.Top[level], knownBoth+p.union[level]
		}
		cell := level - 2 // the lowest that a register at this level knows
		if cell <= LevelOffset {
			continue
		}
		both := p.hits[cell]
		if aHasTokens {
			both[estimate.HitB] = p.b.Seen[cell] - both[estimate.HitBoth]
		}
		both[estimate.HitNeither] = knownBoth - both[estimate.HitA] - both[estimate.HitB] - both[estimate.HitBoth]
		hitA := p.a.Seen[cell] - both[estimate.HitA] - both[estimate.HitBoth]
		hitB := p.b.Seen[cell] - both[estimate.HitB] - both[estimate.HitBoth]
		joint.Ranks[cell-LevelOffset] = estimate.Cells{
			Both:  both,
			OnlyA: [2]uint32{knownA - knownBoth - hitA, hitA},
			OnlyB: [2]uint32{knownB - knownBoth - hitB, hitB},
		}
	}
}
