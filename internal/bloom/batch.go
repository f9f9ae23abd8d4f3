package bloom

import (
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

// Batch does to a sound column what single calls would, and counts the hits. Unless results is nil,
// it gets a 1 or 0 for each row. An Add has no hits and no results.
func (f *Filter) Batch(action Action, column *keys.Column, results []byte) (hits int) {
	var cursor keys.Cursor
	var chunks [2]hashing.Chunk
	var answers [hashing.ChunkSize]byte
	cursor.Start(column, f.hasher)
	s := step{action: action, chunk: &chunks[0], ahead: &chunks[1]}
	rows := cursor.Next(s.chunk)
	f.prefetch(s.chunk.Firsts())
	for rows.N > 0 {
		next := cursor.Next(s.ahead)
		s.found, s.mostlyHits = answers[:s.chunk.Len], 4*hits > 3*rows.First
		hits += f.take(&s)
		if results != nil {
			rows.Answer(results, s.found)
		}
		rows, s.chunk, s.ahead = next, s.ahead, s.chunk
	}
	return hits
}
