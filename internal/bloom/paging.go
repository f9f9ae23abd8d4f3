package bloom

import (
	"math/bits"
	"sync/atomic"

	"xtcprob/internal/bitset"
	"xtcprob/internal/hashing"
	"xtcprob/internal/keys"
	"xtcprob/internal/mem"
)

// A large table starts on small pages, so that a few keys take little memory. Once keys have touched
// nearly all of those, it moves to huge pages, which are faster and then cost nothing more. Until it
// has moved, nothing may store to a word that stays zero.

const (
	// Keys spread evenly, so the first pages speak for the whole table.
	samplePages = 16
	sampleWords = samplePages * mem.SmallPage / 8
	// denseLines is the cache lines in use per page at which 98% of the pages are touched. A table with
	// under 83% passes for that less than once in ten million times.
	denseLines = 4
	// keysPerSample makes the sampling cost about a nanosecond per key.
	keysPerSample = 4096
)

// paging is how far the newest stage has moved. The older ones are full, and so on huge pages.
type paging struct {
	toCollapse atomic.Int32 // huge pages
	unsampled  atomic.Int32 // keys
	dense      atomic.Bool
}

func (p *paging) onSmallPages() bool { return p.toCollapse.Load() > 0 }

// startPaging follows the allocation of the newest stage.
func (f *Filter) startPaging() {
	if pages := f.block.HugePages(); pages > 0 {
		f.toCollapse.Store(int32(pages))
		f.dense.Store(false)
		f.entriesAdd = false // They do not count keys.
	}
}

// noteAdds counts n keys for the newest stage. It collapses at most one page, to keep the wait short.
func (f *Filter) noteAdds(n int) {
	if f.onSmallPages() {
		f.advancePaging(n)
	}
}

func (f *Filter) advancePaging(added int) {
	if f.dense.Load() {
		f.collapseOne()
	} else if f.unsampled.Add(int32(added)) >= keysPerSample {
		f.unsampled.Store(0)
		if f.looksDense() {
			f.block.UseHugePages()
			f.dense.Store(true)
		}
	}
}

func (f *Filter) collapseOne() {
	index := f.toCollapse.Add(-1)
	if index >= 0 {
		f.block.Collapse(int(index))
	}
	if index == 0 && !f.concurrent {
		f.entriesAdd = f.entriesLookUp
	}
}

func (t *table) looksDense() bool {
	used := 0
	for at := 0; at < sampleWords; at += lanes {
		var set uint64
		for i := range lanes {
			set |= atomic.LoadUint64(&t.words[at+i])
		}
		used += int(asByte(set != 0))
	}
	return used >= denseLines*samplePages
}

// finishPaging moves the rest of the newest stage at once.
func (f *Filter) finishPaging() {
	if f.onSmallPages() {
		f.block.UseHugePages()
	}
	for f.onSmallPages() {
		f.collapseOne()
	}
}

// finishPagingBefore spares a table its small pages, if the start of a long batch will make it dense.
// It borrows the cursor and the chunk, for which the stack has no more room.
func (f *Filter) finishPagingBefore(column *keys.Column, cursor *keys.Cursor, chunk *hashing.Chunk) {
	rows := 2 * denseLines * int(f.bytes()/mem.SmallPage)
	// Repeats may keep the table as it is, and then the hashing is wasted. A growing filter may have the
	// keys already.
	const leastBatchPerRow = 8
	if column.N/leastBatchPerRow < rows || f.grows() {
		return
	}
	var lines [sampleWords / lanes / 64]uint64
	cursor.Start(column, f.hasher)
	for ; rows > 0; rows -= chunk.Capacity() {
		cursor.Next(chunk)
		for _, h := range chunk.Firsts() {
			// In either layout, that is where the key's first bit goes.
			if line, _ := bits.Mul64(h, f.bits/blockBits); line < sampleWords/lanes {
				lines[line/64] |= 1 << (line % 64)
			}
		}
	}
	if bitset.Count(lines[:]) >= denseLines*samplePages {
		f.finishPaging()
	}
}

// A call that writes a whole table stops after sampleEnd words, and calls finishPagingIfDense. A full
// table then gets huge pages before it is touched.

func (t *table) sampleEnd() int { return min(sampleWords, len(t.words)) }

func (f *Filter) finishPagingIfDense() {
	if f.onSmallPages() && f.looksDense() {
		f.finishPaging()
	}
}

// clearSparsely is clear for words on small pages.
func clearSparsely(words []uint64) {
	for i, word := range words {
		if word != 0 {
			words[i] = 0
		}
	}
}
