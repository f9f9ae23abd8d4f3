package register

import "xtcprob/internal/cpu"

//go:noescape
func windowsUsed(registers []byte) (first, last byte)

//go:noescape
func countWindow(registers []byte, base byte, tables *[5][16]byte, sums *[5][2]uint32)

// A window is the 16 register values of four levels, 0 to 3. Each table maps a value to two
// counts, one in each nibble, so that one shuffle and one add update both.
var windowTables = [5][16]byte{
	{1, 1, 1, 1, 16, 16, 16, 16},                             // Top 0 and 1
	{8: 1, 1, 1, 1, 16, 16, 16, 16},                          // Top 2 and 3
	{0, 1, 16, 17, 0, 16, 0, 16},                             // Seen -2 and -1
	{1, 1, 1, 1, 16, 16, 17, 17, 0, 1, 16, 17, 0, 16, 0, 16}, // Seen 0 and 1
	{8: 1, 1, 1, 1, 16, 16, 17, 17},                          // Seen 2 and 3
}

// countByWindows adds registers[:done] to levels, with one pass for each window that is in use.
func countByWindows(registers []byte, levels *Levels) (done int) {
	const worthwhile = 256
	if len(registers) < worthwhile || !cpu.HasKernels() {
		return 0
	}
	registers = registers[:len(registers)&^31]
	first, last := windowsUsed(registers)
	for window := first; window <= last; window++ {
		var sums [5][2]uint32
		countWindow(registers, 16*window, &windowTables, &sums)
		for i := range byte(4) {
			levels.Top[(4*window+i)%64] += sums[i/2][i%2]
		}
		for i := range byte(6) {
			levels.Seen[(4*window+i-2)%64] += sums[2+i/2][i%2]
		}
	}
	return len(registers)
}
