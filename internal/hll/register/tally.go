package register

import "xtcprob/internal/estimate"

// Levels counts registers by level, which is a register's top six bits.
type Levels struct {
	Top  [64]uint32 // registers at this level
	Seen [64]uint32 // those, and the ones above it whose spare bits record it
}

// Count adds registers to the counts.
func (levels *Levels) Count(registers []byte) {
	if rest := registers[countByWindows(registers, levels):]; len(rest) > 0 {
		countByHistogram(rest, levels)
	}
}

// Tally restates the counts by rank.
func (levels *Levels) Tally(precision int, tally *estimate.Tally) {
	tally.Precision = precision
	copy(tally.Top[:], levels.Top[LevelOffset:])
	copy(tally.Seen[1:], levels.Seen[LevelOffset+1:])
	tally.Top[0] = levels.Top[0]
}

func countByHistogram(registers []byte, levels *Levels) {
	var histogram [256]uint32
	for _, register := range registers {
		histogram[register]++
	}
	for level := range uint(64) {
		counts := histogram[4*level:][:4]
		all := counts[0] + counts[1] + counts[2] + counts[3]
		levels.Top[level] += all
		levels.Seen[level] += all
		levels.Seen[(level-1)%64] += counts[2] + counts[3]
		levels.Seen[(level-2)%64] += counts[1] + counts[3]
	}
}
