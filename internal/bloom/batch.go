package bloom

import (
	"math/bits"

	"xtcprob/internal/cpu"
	"xtcprob/internal/errs"
	"xtcprob/internal/hashing"
	"xtcprob/internal/keys"
)

// An Action is what a batch does with each key.
type Action uint8

const (
	Add Action = iota
	Test
	TestAndAdd
)

// A task is one chunk of a batch, and what to do with it. Working on many keys at once lets their
// cache misses overlap.
type task struct {
	action Action
	chunk  *hashing.Chunk // is left as it is
	ahead  *hashing.Chunk // comes next, and is prefetched; may be empty
	found  []byte         // gets a 1 or 0 for each key of the chunk, unless the action is Add
	done   int            // is how many of the chunk's keys runWhileHashing has taken
	// The batch's hits and rows so far choose between ways to the same answers.
	hits, rows int
}

func (work *task) mostlyHits() bool   { return 4*work.hits > 3*work.rows }
func (work *task) mostlyMisses() bool { return 16*work.hits < work.rows }

// Batch is Many with an error. If the filter could not grow, the code is errs.NoMemory, although
// every row has been taken.
func (f *Filter) Batch(action Action, column *keys.Column, results []byte) (hits int, code errs.Code) {
	if action == Test {
		return f.Many(action, column, results), errs.OK
	}
	if f.starved {
		f.resumeGrowth(f.added) // The next new key asks for memory again.
	}
	shortages := f.shortages()
	hits = f.Many(action, column, results)
	if f.starved || f.shortages() != shortages {
		return hits, errs.NoMemory
	}
	return hits, errs.OK
}

// Many does to a well-formed column what single calls would, and counts the hits. Unless results is
// nil, it gets a 1 or 0 for each row. An Add has no hits and no results.
func (f *Filter) Many(action Action, column *keys.Column, results []byte) (hits int) {
	var cursor keys.Cursor
	var chunks [2]hashing.Chunk
	var answers [hashing.ChunkSize]byte
	if action != Test && f.onSmallPages() {
		f.finishPagingBefore(column, &cursor, &chunks[0])
	}
	cursor.Start(column, f.hasher)
	if f.set != nil {
		cursor.Widen()
	}
	work := task{action: action, chunk: &chunks[0], ahead: &chunks[1]}
	rows := cursor.Next(work.chunk)
	f.prefetch(work.chunk.Firsts())
	for rows.N > 0 {
		work.found, work.rows, work.done = answers[:work.chunk.Len], rows.First, 0
		switch keys := cursor.Begin(work.ahead); {
		case keys == nil:
		case f.canHashMeanwhile(&work, keys):
			f.table.runWhileHashing(&work, keys)
		default:
			keys.HashShort(&work.ahead.Words)
		}
		next := cursor.Finish(work.ahead)
		work.hits += f.run(&work)
		if results != nil {
			rows.Answer(results, work.found)
		}
		rows, work.chunk, work.ahead = next, work.ahead, work.chunk
	}
	return work.hits
}

// With AVX-512, hashing needs the vector units too, so nothing is gained by probing meanwhile.
func (f *Filter) canHashMeanwhile(work *task, rows *hashing.Rows) bool {
	return f.set == nil && !f.grows() && f.blocked && f.usesKernels() && !cpu.HasAVX512() && !f.goesKeyByKey(work) &&
		bits.OnesCount64(rows.Left) <= work.chunk.Len
}

func (f *Filter) run(work *task) (hits int) {
	switch {
	case f.set != nil:
		return f.runFingerprints(work)
	case f.grows():
		return f.runGrowing(work)
	case work.action != Test:
		f.noteAdds(work.chunk.Len)
	}
	return f.table.run(work)
}

// run does the task, and counts the hits.
func (t *table) run(work *task) (hits int) {
	switch {
	case work.chunk.Len == 0:
		return 0
	case t.goesKeyByKey(work):
		return t.runKeyByKey(work)
	case t.blocked:
		return t.runBlocked(work)
	}
	return t.runClassic(work)
}

func (t *table) goesKeyByKey(work *task) bool {
	return work.chunk.Wide || t.concurrent && (work.action != Test || !t.usesKernels())
}

// runKeyByKey serves every table and hash, and defines what the faster ways must do.
func (t *table) runKeyByKey(work *task) (hits int) {
	if t.blocked || work.action == Test && !work.mostlyHits() {
		t.prefetch(work.ahead.Firsts())
	} else {
		t.prefetchEveryProbe(work.ahead)
	}
	for i := range work.found {
		switch sum := work.chunk.Sum(i); work.action {
		case Add:
			t.add(sum)
			continue
		case Test:
			work.found[i] = asByte(t.has(sum))
		case TestAndAdd:
			work.found[i] = asByte(t.testAndAdd(sum))
		}
		hits += int(work.found[i])
	}
	return hits
}

func asByte(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// cachedBits is the size from which a table is unlikely to sit in the CPU's nearest caches.
const cachedBits = 16 << 20

func (t *table) outgrowsCache() bool { return t.bits >= cachedBits }

// prefetch starts to load the line that each hash probes next.
func (t *table) prefetch(hashes []uint64) {
	if t.outgrowsCache() && len(hashes) > 0 {
		prefetchBits(&t.words[0], t.bits, hashes)
	}
}
