package main

import (
	"math"
)

// cutUnwindTable ties each function's record in .debug_frame to the function. The linker would keep
// them all, and the installed libraries keep this section.
func (o *object) cutUnwindTable() {
	table := o.section(".debug_frame")
	var starts []uint64
	for start := uint64(0); start < table.Size; start += 4 + uint64(order.Uint32(table.data[start:])) {
		starts = append(starts, start)
	}
	if starts == nil {
		return
	}
	for _, record := range o.cut(table, starts) {
		for _, r := range record.relocations {
			if r.symbol.isFunction() {
				r.symbol.section.unwindTable = record
			}
		}
	}
}

// relocateUnitRanges lists the code of each compilation unit anew, function by function. Go gives
// distances from the unit's first function, which no longer hold once functions are dropped.
func (o *object) relocateUnitRanges() {
	info, ranges := o.section(".debug_info"), o.section(".debug_ranges")
	abbreviations := o.section(".debug_abbrev")
	functions := o.sizedSymbols(o.section(".text"))
	appendWords := func(first, second uint64) {
		ranges.data = order.AppendUint64(order.AppendUint64(ranges.data, first), second)
	}

	// A unit that has code starts with four relocations: its abbreviations, lines, base and ranges.
	for i, first := range info.relocations {
		if first.symbol.section != abbreviations || i+3 >= len(info.relocations) {
			continue
		}
		base, list := info.relocations[i+2], &info.relocations[i+3]
		if !base.symbol.isFunction() || list.symbol.section != ranges {
			continue
		}
		old := ranges.data[list.target():]
		list.addend = int64(len(ranges.data))
		const newBase = math.MaxUint64
		appendWords(newBase, 0)
		for ; order.Uint64(old[8:]) != 0; old = old[16:] {
			start, end := base.target()+order.Uint64(old), base.target()+order.Uint64(old[8:])
			for _, f := range functions.from(start) {
				if f.Value >= end {
					break
				}
				at := uint64(len(ranges.data))
				ranges.relocations = append(ranges.relocations, relocation{at, base.kind, f, 0}, relocation{at + 8, base.kind, f, int64(f.Size)})
				appendWords(0, 0)
			}
		}
		appendWords(0, 0)
	}
}
