package table

import (
	"cmp"
	"hash/maphash"
	"strings"
	"sync"

	"xtcprob/prob"
)

// With many groups, adding a key costs mostly cache misses, so the lookups of many rows overlap.
// A group is small, and growing leaves little for the collector, since there may be millions.

const (
	// shardCount lets the readers of a file share one table, so that memory does not grow with the CPUs.
	shardCount = 16
	// stride is how many rows are sorted into shards at a time.
	stride = 1024
	// Groups and their names are allocated in chunks.
	chunkGroups, chunkBytes = 256, 8 << 10
)

type group struct {
	name   string
	sketch prob.Sketch
}

// A shard is a hash table with linear probing. Go's map cannot overlap its lookups.
type shard struct {
	sync.Mutex
	slots   []slot // a power of two of them, and at most three quarters in use
	groups  []*[chunkGroups]group
	names   strings.Builder // the chunk that new names go to
	size    uint32
	touched uint64   // keeps the compiler from dropping the loads of guess
	_       [24]byte // fills the second cache line
}

type slot struct {
	hash   uint32
	number uint32 // of the group, from 1 on. It is 0 in a free slot
}

var hashSeed = maphash.MakeSeed()

func locate(name string) (shard int, hash uint32) {
	both := maphash.String(hashSeed, name)
	return int(both >> 32 % shardCount), uint32(both)
}

func (s *shard) home(hash uint32) *slot { return &s.slots[hash&uint32(len(s.slots)-1)] }

func (s *shard) group(number uint32) *group {
	return &s.groups[(number-1)/chunkGroups][(number-1)%chunkGroups]
}

// find makes the group if it is new.
func (s *shard) find(hash uint32, name string, options *prob.SketchOptions) (*group, error) {
	at := hash
	for ; s.home(at).number != 0; at++ {
		if found := s.home(at); found.hash == hash && s.group(found.number).name == name {
			return s.group(found.number), nil
		}
	}
	sketch, err := prob.NewSketch(*options)
	if err != nil {
		return nil, err
	}
	if s.size%chunkGroups == 0 {
		s.groups = append(s.groups, new([chunkGroups]group))
	}
	s.size++
	*s.home(at) = slot{hash, s.size}
	g := s.group(s.size)
	*g = group{s.keep(name), *sketch}
	if int(s.size) > len(s.slots)/4*3 {
		s.grow()
	}
	return g, nil
}

func (s *shard) keep(name string) string {
	if len(name) > s.names.Cap()-s.names.Len() {
		s.names.Reset()
		s.names.Grow(max(len(name), chunkBytes))
	}
	s.names.WriteString(name)
	return s.names.String()[s.names.Len()-len(name):]
}

func (s *shard) grow() {
	old := s.slots
	s.slots = make([]slot, 2*len(old))
	for _, moved := range old {
		if moved.number == 0 {
			continue
		}
		at := moved.hash
		for s.home(at).number != 0 {
			at++
		}
		*s.home(at) = moved
	}
}

// guess finds the group that has each row's hash, or nil, and brings it into the cache. Each loop takes
// one step for all the rows, so that no load waits for one of another row.
func (s *shard) guess(rows []uint16, hashes *[stride]uint32, groups []*group) {
	touched := s.touched
	for _, row := range rows {
		touched += uint64(s.home(hashes[row]).hash)
	}
	for i, row := range rows {
		at := hashes[row]
		for s.home(at).hash != hashes[row] && s.home(at).number != 0 {
			at++
		}
		groups[i] = nil
		if number := s.home(at).number; number != 0 {
			groups[i] = s.group(number)
		}
	}
	for _, g := range groups {
		if g != nil {
			touched += uint64(len(g.name))
		}
	}
	for _, g := range groups {
		if g != nil && g.name != "" {
			touched += uint64(g.name[0]) + g.sketch.Info().Additions
		}
	}
	s.touched = touched
}

// Add adds each key to its group, in a table that has Options. Several goroutines may add at once.
func (t *Table) Add(groups, keys []string) (err error) {
	for len(groups) > 0 && err == nil {
		n := min(len(groups), stride)
		err = t.addStride(groups[:n], keys[:n])
		groups, keys = groups[n:], keys[n:]
	}
	return err
}

// addStride takes each shard's lock once, for all the rows of that shard.
func (t *Table) addStride(names, keys []string) (err error) {
	var hashes [stride]uint32
	var rows [shardCount][stride]uint16
	var counts [shardCount]int
	var guesses [stride]*group
	for row, name := range names {
		var i int
		i, hashes[row] = locate(name)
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
					var failure error
					if g, failure = s.find(hashes[row], names[row], &t.options); failure != nil {
						err = cmp.Or(err, failure)
						break
					}
				}
				g.sketch.AddString(keys[row])
			}
			s.Unlock()
			counts[i] = 0
		}
	}
	return err
}
