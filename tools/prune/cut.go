package main

import (
	"debug/elf"
	"fmt"
	"slices"
	"sort"
)

// cutAtSymbols gives each function and variable a section of its own.
func (o *object) cutAtSymbols() error {
	for _, s := range o.loadedSections() {
		sized := o.sizedSymbols(s)
		var starts []uint64
		for _, inside := range o.symbols {
			if inside.section != s {
				continue
			}
			if holder := sized.at(inside.Value); holder == nil || holder.Value == inside.Value {
				starts = append(starts, inside.Value)
			}
		}
		for _, piece := range o.cut(s, starts) {
			// Among constants that the loader fills in, it would spread them over more private pages.
			if piece.isFilledByLoader() && piece.relocations == nil {
				piece.name, piece.Flags = ".rodata", uint64(elf.SHF_ALLOC)
			}
		}
	}
	// A symbol without a size, such as go:string.*, must stand only for the bytes up to the next one.
	for _, s := range o.loadedSections() {
		for _, r := range s.relocations {
			if in := r.symbol.section; in != nil && r.symbol.Size == 0 && int64(r.target()) > int64(in.Size) {
				return fmt.Errorf("a reference to %s%+d lies in another symbol", r.symbol.name, r.addend)
			}
		}
	}
	return nil
}

// cut replaces the section by pieces that begin at the given offsets, and returns them.
func (o *object) cut(whole *section, starts []uint64) (pieces []*section) {
	starts = slices.DeleteFunc(starts, func(start uint64) bool { return start >= whole.Size })
	starts = slices.Compact(slices.Sorted(slices.Values(append(starts, 0))))
	for i, start := range starts {
		end := whole.Size
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		piece := &section{Section64: whole.Section64, name: whole.name}
		piece.Size = end - start
		// It keeps the alignment that it happens to have, since nothing records what it needs.
		either := start | max(whole.Addralign, 1)
		piece.Addralign = either & -either
		if whole.data != nil {
			piece.data = whole.data[start:end]
		}
		pieces = append(pieces, piece)
	}
	locate := func(offset uint64) (*section, uint64) {
		i := sort.Search(len(starts), func(i int) bool { return starts[i] > offset }) - 1
		return pieces[i], offset - starts[i]
	}
	for _, r := range whole.relocations {
		piece, offset := locate(r.offset)
		r.offset = offset
		piece.relocations = append(piece.relocations, r)
	}
	for _, s := range o.symbols {
		if s.section == whole {
			s.section, s.Value = locate(s.Value)
		}
	}
	i := slices.Index(o.sections, whole)
	o.sections = slices.Replace(o.sections, i, i+1, pieces...)
	return pieces
}
