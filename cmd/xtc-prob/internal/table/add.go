package table

import (
	"cmp"

	"xtcprob/prob"
)

// With many groups, adding a key costs mostly cache misses. So the rows of each shard are collected in
// a lot, whose misses overlap, and which takes the shard's lock once.

const lotSize = 128

type lot struct {
	size   int
	hashes [lotSize]uint32
	rows   [lotSize]int
}

// Add adds each key to the group of that name, in a table that has Options. Several goroutines may add at once.
func (t *Table) Add(names, keys []string) (err error) {
	var lots [shardCount]lot
	addAndUnlock := func(i int) {
		err = cmp.Or(err, t.shards[i].add(&lots[i], names, keys, &t.options))
		t.shards[i].Unlock()
		lots[i].size = 0
	}
	for row, name := range names {
		i, hash := locate(name)
		l := &lots[i]
		l.hashes[l.size], l.rows[l.size] = hash, row
		l.size++
		if l.size == lotSize {
			t.shards[i].Lock()
			addAndUnlock(i)
		}
	}
	// A busy shard is left for a second round, so that goroutines pass each other and seldom wait.
	for i := range lots {
		if lots[i].size > 0 && t.shards[i].TryLock() {
			addAndUnlock(i)
		}
	}
	for i := range lots {
		if lots[i].size > 0 {
			t.shards[i].Lock()
			addAndUnlock(i)
		}
	}
	return cmp.Or(err, checkRoom())
}

func (s *shard) add(l *lot, names, keys []string, options *prob.SketchOptions) (err error) {
	var guesses [lotSize]group
	var guessedNames [lotSize][]byte
	var sketches [lotSize]*prob.Sketch
	var theirKeys [lotSize]string
	s.guess(l.hashes[:l.size], guesses[:l.size], guessedNames[:l.size])
	for i, row := range l.rows[:l.size] {
		if guesses[i] != 0 && string(guessedNames[i]) == names[row] {
			sketches[i] = s.sketch(guesses[i])
		} else if sketches[i], err = s.find(l.hashes[i], names[row], options); err != nil {
			return err
		}
		theirKeys[i] = keys[row]
	}
	prob.AddToEach(sketches[:l.size], theirKeys[:l.size])
	return nil
}
