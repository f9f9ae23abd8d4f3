package table

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"runtime"
	"slices"
	"sync"

	"xtcprob/prob"
)

// Each shard is sorted alone, where its names stay in the cache. Then the shards are merged.

// A row is a group on its way out.
type row struct {
	count  uint64 // 0 if only the names decide the order
	name   []byte
	sketch *prob.Sketch
}

// inOrder puts the largest count first, and equal ones in the order of their names.
func inOrder(a, b *row) int {
	if a.count != b.count {
		return cmp.Compare(b.count, a.count)
	}
	return bytes.Compare(a.name, b.name)
}

// A run is the sorted groups of one shard.
type run struct {
	shard   *shard
	byCount bool
	groups  []group // that are not yet in rows
	rows    []row   // the next ones, in buffer
	buffer  [64]row
}

func (t *Table) rows(byCount bool) iter.Seq[*row] {
	var runs []*run
	for i := range t.shards {
		if t.shards[i].size > 0 {
			runs = append(runs, &run{shard: &t.shards[i], byCount: byCount})
		}
	}
	var sorting sync.WaitGroup
	workers := min(runtime.GOMAXPROCS(0), len(runs))
	for worker := range workers {
		sorting.Add(1)
		go func() {
			defer sorting.Done()
			var scratch []keyed
			for i := worker; i < len(runs); i += workers {
				scratch = runs[i].sort(scratch)
			}
		}()
	}
	sorting.Wait()
	return merged(runs)
}

// A keyed group has the part of its place in the order that is being sorted.
type keyed struct {
	key   uint64
	group group
}

func (r *run) sort(scratch []keyed) []keyed {
	scratch = slices.Grow(scratch[:0], int(r.shard.size))[:r.shard.size]
	for i := range scratch {
		scratch[i] = keyed{group: group(i + 1)}
		if r.byCount {
			scratch[i].key = ^r.shard.sketch(scratch[i].group).Count()
		}
	}
	r.shard.sortFrom(0, scratch)
	r.groups = make([]group, len(scratch))
	for i := range scratch {
		r.groups[i] = scratch[i].group
	}
	r.refill()
	return scratch
}

// sortFrom sorts by the keys, and then by the names from that offset on. Names often start alike, so
// it compares each seven bytes as a number.
func (s *shard) sortFrom(offset int, all []keyed) {
	const fewest, furthest = 8, 500
	slices.SortFunc(all, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	for len(all) > 0 {
		n := 1
		for n < len(all) && all[n].key == all[0].key {
			n++
		}
		tied := all[:n]
		all = all[n:]
		if n < fewest || offset > furthest {
			slices.SortFunc(tied, func(a, b keyed) int { return bytes.Compare(s.name(a.group), s.name(b.group)) })
			continue
		}
		for i := range tied {
			var part [8]byte // The last byte puts a name before a longer one that goes on with NULs.
			part[7] = byte(copy(part[:7], s.name(tied[i].group)[offset:]))
			tied[i].key = binary.BigEndian.Uint64(part[:])
		}
		s.sortFrom(offset+7, tied)
	}
}

// refill fetches many rows at once, so that their cache misses overlap.
func (r *run) refill() {
	r.rows = r.buffer[:min(len(r.buffer), len(r.groups))]
	for i := range r.rows {
		r.rows[i] = row{name: r.shard.name(r.groups[i]), sketch: r.shard.sketch(r.groups[i])}
	}
	r.groups = r.groups[len(r.rows):]
	var touched byte
	for _, row := range r.rows {
		touched += touch(row.name)
	}
	runtime.KeepAlive(touched)
	if !r.byCount || len(r.rows) == 0 {
		return
	}
	// The counts fall, and most groups have the same as their neighbours.
	least := r.rows[len(r.rows)-1].sketch.Count()
	for i := range r.rows {
		r.rows[i].count = least
		if i == 0 || r.rows[i-1].count > least {
			r.rows[i].count = r.rows[i].sketch.Count()
		}
	}
}

// merged keeps the runs in the order of their first rows.
func merged(runs []*run) iter.Seq[*row] {
	byFirst := func(a, b *run) int { return inOrder(&a.rows[0], &b.rows[0]) }
	return func(yield func(*row) bool) {
		slices.SortFunc(runs, byFirst)
		for len(runs) > 0 && yield(&runs[0].rows[0]) {
			first := runs[0]
			first.rows = first.rows[1:]
			if len(first.rows) == 0 {
				first.refill()
			}
			if len(first.rows) == 0 {
				runs = runs[1:]
				continue
			}
			at, _ := slices.BinarySearchFunc(runs[1:], first, byFirst)
			copy(runs, runs[1:at+1])
			runs[at] = first
		}
	}
}
