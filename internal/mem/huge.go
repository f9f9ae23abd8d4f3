package mem

// Random access to a large block is faster on huge pages, but one store then commits a whole huge page.
// A large block from the system starts with the advice to use them, which its owner may put off.

// HugePage is the size of a huge page on the usual systems.
const HugePage = 2 << 20

// SmallPage is the usual size of the others, and largestPage the most that it can be.
const SmallPage, largestPage = 4 << 10, 64 << 10

// hugeFrom is where random access outruns a typical TLB of 2,048 small pages, so huge pages pay.
const hugeFrom = 8 << 20

// suitsHugePages also holds for a smaller block of whole huge pages, which is one of several in a
// large table.
func suitsHugePages(size uintptr) bool { return size >= hugeFrom || size > 0 && size%HugePage == 0 }

// pages is the range that advice about the block covers. Go does not align a block for huge pages, so
// there it includes the two that the block has in common with its neighbours.
func (b Block) pages() (start, end uintptr) {
	start, end = uintptr(b.start), uintptr(b.start)+b.size
	if collected {
		return start &^ (HugePage - 1), (end + HugePage - 1) &^ (HugePage - 1)
	}
	return start, end
}

// HugePages is how many the block is advised to use. If none, it gets no advice.
func (b Block) HugePages() int {
	if !hasHugePages || b.allocator.caller != nil || !suitsHugePages(b.size) {
		return 0
	}
	start, end := b.pages()
	return int(end/HugePage - (start+HugePage-1)/HugePage)
}

// UseSmallPages makes a new block take memory only where it is written.
func (b Block) UseSmallPages() {
	if b.HugePages() == 0 {
		return
	}
	start, end := b.pages()
	advise(start, end-start, smallPages)
	if collected {
		discardPages(b.start, b.size) // Go may have zeroed them.
	}
}

// UseHugePages applies to the parts of the block that are still untouched. See Collapse for the rest.
func (b Block) UseHugePages() {
	if b.HugePages() > 0 {
		start, end := b.pages()
		advise(start, end-start, hugePages)
	}
}

// Collapse moves the small pages under one of the HugePages to a huge one, which may take a millisecond.
// Other threads may use the memory meanwhile. Before 6.1, Linux refuses, and does it in the background.
func (b Block) Collapse(index int) {
	_, end := b.pages()
	advise((end/HugePage-1-uintptr(index))*HugePage, HugePage, collapse)
}
