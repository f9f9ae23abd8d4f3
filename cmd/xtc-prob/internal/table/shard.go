package table

import (
	"hash/maphash"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"xtcprob/prob"
)

const (
	// shardCount lets the readers of a file share one table, so that memory does not grow with the CPUs.
	shardCount = 16
	// chunkSize makes a chunk fill a size class of the heap.
	chunkSize = 510
)

// A shard holds the groups whose hashes fall to it, in a table with linear probing. Go's map cannot
// overlap its lookups, and takes more memory.
type shard struct {
	sync.Mutex
	slots  []slot // a power of two of them, and at most three quarters in use
	chunks []*chunk
	size   uint32
}

type slot struct {
	hash  uint32
	group group // or 0 in a free slot
}

// A group is numbered within its shard, from 1 on.
type group uint32

// Groups lie in chunks, so that a growing shard leaves little for the collector.
type chunk struct {
	names   []byte
	members [chunkSize]member
}

type member struct {
	sketch  prob.Sketch
	nameEnd int
}

var hashSeed = maphash.MakeSeed()

func locate(name string) (shard int, hash uint32) {
	both := maphash.String(hashSeed, name)
	return int(both >> 32 % shardCount), uint32(both)
}

func (s *shard) home(hash uint32) *slot { return &s.slots[hash&uint32(len(s.slots)-1)] }

func (s *shard) sketch(g group) *prob.Sketch {
	return &s.chunks[g/chunkSize].members[g%chunkSize].sketch
}

func (s *shard) name(g group) []byte {
	c, start := s.chunks[g/chunkSize], 0
	if g%chunkSize > 0 {
		start = c.members[g%chunkSize-1].nameEnd
	}
	return c.names[start:c.members[g%chunkSize].nameEnd]
}

// find makes the group if it is new.
func (s *shard) find(hash uint32, name string, options *prob.SketchOptions) (*prob.Sketch, error) {
	at := hash
	for ; s.home(at).group != 0; at++ {
		if found := s.home(at); found.hash == hash && string(s.name(found.group)) == name {
			return s.sketch(found.group), nil
		}
	}
	sketch, err := prob.NewSketch(*options)
	if err != nil {
		return nil, err
	}
	g := s.append(name, *sketch)
	*s.home(at) = slot{hash, g}
	if int(s.size) > len(s.slots)/4*3 {
		s.grow()
	}
	return s.sketch(g), nil
}

func (s *shard) append(name string, sketch prob.Sketch) group {
	s.size++
	if full := len(s.chunks); int(s.size/chunkSize) == full {
		s.chunks = append(s.chunks, new(chunk))
		if full > 0 { // The next names are likely to be as long as the last.
			size := min(len(s.chunks[full-1].names), 1<<20)
			s.chunks[full].names = slices.Grow([]byte(nil), size+size/32)
		}
	}
	c := s.chunks[s.size/chunkSize]
	c.names = append(c.names, name...)
	c.members[s.size%chunkSize] = member{sketch, len(c.names)}
	return group(s.size)
}

func (s *shard) grow() {
	old := s.slots
	s.slots = make([]slot, 2*len(old))
	for _, moved := range old {
		if moved.group == 0 {
			continue
		}
		at := moved.hash
		for s.home(at).group != 0 {
			at++
		}
		*s.home(at) = moved
	}
	// The collector may not run again before the peak, so whole pages go back to the system now.
	const largestPage = 64 << 10
	if size := len(old) * int(unsafe.Sizeof(slot{})); size%largestPage == 0 {
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&old[0])), size), unix.MADV_DONTNEED)
	}
}

// guess finds the group that has each hash, or 0, and brings its name into the cache. Each loop takes
// one step for all the hashes, so that no load waits for another.
func (s *shard) guess(hashes []uint32, groups []group, names [][]byte) {
	var touched uint32
	for _, hash := range hashes {
		touched += s.home(hash).hash
	}
	for i, hash := range hashes {
		at := hash
		for s.home(at).hash != hash && s.home(at).group != 0 {
			at++
		}
		groups[i] = s.home(at).group
	}
	for i, g := range groups {
		if g != 0 {
			names[i] = s.name(g)
		}
	}
	for _, name := range names {
		touched += uint32(touch(name))
	}
	runtime.KeepAlive(touched)
}

// touch brings a short name into the cache, if the caller keeps the result alive.
func touch(name []byte) byte {
	if len(name) == 0 {
		return 0
	}
	return name[0] + name[len(name)-1]
}
