package hll

import (
	"xtcprob/internal/hll/register"
	"xtcprob/internal/mem"
)

// A Prepared key is half way through an add. A caller with a key for each of many sketches takes each
// step for all of them, so that their cache misses overlap.
type Prepared struct {
	hash uint64
	at   *byte
}

// Prepare hashes the key, and finds the memory that its add will need.
func (s *Sketch) Prepare(key string) Prepared {
	hash := s.hasher().Key(key).First
	switch s.form {
	case hasTokens:
		set := s.tokens()
		return Prepared{hash, mem.As[byte](mem.PointerTo(set.FirstSlot(tokenOf(hash))))}
	case hasRegisters:
		index, _ := register.Split(hash, uint64(s.size))
		return Prepared{hash, &s.ownRegisters()[index]}
	}
	return Prepared{hash, &s.indexBits} // Others may be writing to a live state.
}

// Load brings that memory into the cache, if the caller uses the result.
func (p Prepared) Load() byte { return *p.at }

// AddPrepared finishes the add. Other adds may have come between.
func (s *Sketch) AddPrepared(p Prepared) { s.addHash(p.hash) }
