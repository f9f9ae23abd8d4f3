package table

import (
	"cmp"
	"hash/maphash"
	"iter"
	"strings"
	"sync"

	"xtcprob/cmd/xtc-prob/internal/core"
)

// With many groups, adding a key costs mostly cache misses. Two things here reduce those: a group
// collects tokens before it touches its sketch, and the lookups of many rows overlap.

const (
	// shardCount lets the readers of a file share one table, so that memory does not grow with the CPUs.
	shardCount = 16
	// stride is how many rows are sorted into shards at a time.
	stride = 1024
	// groupSize is about the bytes that a group takes, with its name and slot.
	groupSize = 200
)

// A group fills two cache lines. One with few keys never needs a sketch of its own.
type group struct {
	name    string
	sketch  *core.Sketch
	waiting int32 // tokens
	tokens  [25]uint32
}

// A shard is a hash table with linear probing. Go's map cannot overlap its lookups.
type shard struct {
	sync.Mutex
	slots   []slot // a power of two of them, and at most three quarters in use
	size    int
	touched byte     // keeps the compiler from dropping the loads of guess
	_       [16]byte // fills a cache line
}

type slot struct {
	hash  uint64
	group *group
}

var hashSeed = maphash.MakeSeed()

func hashOf(name string) uint64 { return maphash.String(hashSeed, name) }

func shardOf(hash uint64) int { return int(hash >> 32 % shardCount) }

func (s *shard) home(hash uint64) *slot { return &s.slots[hash&uint64(len(s.slots)-1)] }

// probe finds the slot that has the group, or else the free one where it belongs.
func (s *shard) probe(hash uint64, name string) *slot {
	for at := hash; ; at++ {
		if found := s.home(at); found.group == nil || found.hash == hash && found.group.name == name {
			return found
		}
	}
}

// find makes the group if it is new.
func (s *shard) find(hash uint64, name string) *group {
	found := s.probe(hash, name)
	g := found.group
	if g == nil {
		g = &group{name: strings.Clone(name)}
		*found = slot{hash, g}
		if s.size++; s.size > len(s.slots)/4*3 {
			s.grow()
		}
	}
	return g
}

func (s *shard) grow() {
	old := s.slots
	s.slots = make([]slot, 2*len(old))
	for _, moved := range old {
		if moved.group == nil {
			continue
		}
		at := moved.hash
		for s.home(at).group != nil {
			at++
		}
		*s.home(at) = moved
	}
}

// guess finds the group that has each row's hash, or nil, and brings it into the cache. Each loop takes
// one step for all the rows, so that no load waits for one of another row.
func (s *shard) guess(rows []uint16, hashes *[stride]uint64, groups []*group) {
	touched := s.touched
	for _, row := range rows {
		touched += byte(s.home(hashes[row]).hash)
	}
	for i, row := range rows {
		at := hashes[row]
		for s.home(at).hash != hashes[row] && s.home(at).group != nil {
			at++
		}
		groups[i] = s.home(at).group
	}
	for _, g := range groups {
		if g != nil && g.name != "" {
			touched += g.name[0] + byte(g.tokens[len(g.tokens)-1])
		}
	}
	s.touched = touched
}

func (t *Table) groups() iter.Seq[*group] {
	return func(yield func(*group) bool) {
		for i := range t.shards {
			for _, slot := range t.shards[i].slots {
				if slot.group != nil && !yield(slot.group) {
					return
				}
			}
		}
	}
}

// Add adds each key to its group, in a table that has a Model. Several goroutines may add at once.
func (t *Table) Add(groups, keys []string) (err error) {
	err = core.CheckRoom(len(groups) * groupSize)
	for len(groups) > 0 && err == nil {
		n := min(len(groups), stride)
		err = t.addStride(groups[:n], keys[:n])
		groups, keys = groups[n:], keys[n:]
	}
	return err
}

// addStride takes each shard's lock once, for all the rows of that shard.
func (t *Table) addStride(names, keys []string) (err error) {
	var hashes [stride]uint64
	var rows [shardCount][stride]uint16
	var counts [shardCount]int
	var guesses [stride]*group
	tokens := t.Model.AppendTokens(make([]uint32, 0, stride), keys)
	for row, name := range names {
		hashes[row] = hashOf(name)
		i := shardOf(hashes[row])
		rows[i][counts[i]] = uint16(row)
		counts[i]++
	}
	// A busy shard is left for a second round, so that goroutines pass each other and seldom wait.
	for _, waits := range []bool{false, true} {
		for i, n := range counts {
			s := &t.shards[i]
			if n == 0 || !waits && !s.TryLock() {
				continue
			} else if waits {
				s.Lock()
			}
			s.guess(rows[i][:n], &hashes, guesses[:n])
			for j, row := range rows[i][:n] {
				g := guesses[j]
				if g == nil || g.name != names[row] {
					g = s.find(hashes[row], names[row])
				}
				if failure := g.add(t.Model, tokens[row]); failure != nil {
					err = failure
				}
			}
			s.Unlock()
			counts[i] = 0
		}
	}
	return err
}

func (g *group) add(model *core.Sketch, token uint32) (err error) {
	if int(g.waiting) == len(g.tokens) {
		if g.sketch == nil {
			if g.sketch, err = model.NewAlike(); err != nil {
				return err
			}
		}
		err, g.waiting = g.sketch.AddTokens(g.tokens[:]), 0
	}
	g.tokens[g.waiting] = token
	g.waiting++
	return err
}

// absorb takes over a sketch, whose precision may differ from that of the group's.
func (g *group) absorb(sketch *core.Sketch) error {
	if tokens, few := sketch.AppendFewTokens(g.tokens[:g.waiting], len(g.tokens)-int(g.waiting)); few {
		g.waiting = int32(len(tokens))
		sketch.Free()
		return nil
	}
	if g.sketch == nil {
		g.sketch = sketch
		return nil
	}
	defer sketch.Free()
	return cmp.Or(g.sketch.Fold(sketch.Info().Precision), sketch.Fold(g.sketch.Info().Precision), g.sketch.Merge(sketch))
}

// withSketch lends use a sketch of all the group's keys, at the precision of the model.
func (g *group) withSketch(model *core.Sketch, use func(*core.Sketch) error) (err error) {
	sketch, waiting := g.sketch, g.tokens[:g.waiting]
	if sketch != nil {
		g.waiting = 0
	} else if sketch, err = model.NewAlike(); err != nil {
		return err
	} else {
		defer sketch.Free()
	}
	if err := cmp.Or(sketch.Fold(model.Info().Precision), sketch.AddTokens(waiting)); err != nil {
		return err
	}
	return use(sketch)
}
