package hll

import (
	"xtcprob/internal/hashing"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/keys"
)

// Add inserts key. It is small enough to inline into its C wrapper.
func (s *Sketch) Add(key string) {
	if s.inline.Takes(key) {
		s.additions++
		register.RaiseKey(&s.registers, key)
	} else {
		s.hashAndAdd(key)
	}
}

//go:noinline
func (s *Sketch) hashAndAdd(key string) {
	if s.inline != 0 { // only the key's length stood in the way
		s.additions++
		register.Raise(s.registers, hashing.Plain(key))
		return
	}
	s.countAdditions(1)
	s.record(s.hasher.Key(key).First)
}

// AddInteger is Add for an id or the caller's own hash.
func (s *Sketch) AddInteger(id uint64) {
	s.countAdditions(1)
	s.record(s.hasher.ID(id).First)
}

// AddBatch inserts every key of a well-formed column.
func (s *Sketch) AddBatch(column *keys.Column) {
	var cursor keys.Cursor
	var chunk hashing.Chunk
	added := 0
	cursor.Start(column, s.hasher)
	for cursor.Next(&chunk).N > 0 {
		s.recordHashes(chunk.Firsts())
		added += chunk.Len
	}
	s.countAdditions(uint64(added))
}
