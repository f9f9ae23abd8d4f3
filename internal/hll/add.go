package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/hashing"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/hll/tokenset"
	"xtcprob/internal/keys"
)

// Add inserts key. In the direct build on amd64, entries_amd64.s takes most calls first. A call
// that the compiler does not inline would slow the others, so this does the work of Hasher.Key and addHash.
func (s *Sketch) Add(key string) {
	var hash uint64
	if s.hasher().Plain() {
		hash = hashing.Plain(key)
	} else {
		hash = s.hasher().Key(key).First
	}
	switch s.form {
	case hasRegisters:
		s.additions++
		register.RaiseOne(s.ownRegisters(), hash, s.additions, &s.cachedCount)
	case hasLiveState:
		s.live().add(hash)
	default:
		s.addHash(hash)
	}
}

// AddInteger is Add for an id or the caller's own hash.
func (s *Sketch) AddInteger(id uint64) { s.addHash(s.hasher().ID(id).First) }

func (s *Sketch) addHash(hash uint64) {
	switch s.form {
	case hasTokens:
		s.additions++
		set, token := s.tokens(), tokenOf(hash)
		if set.InsertOne(token) {
			s.setTokenCount(set.Len())
		} else {
			s.growToRecord(token)
		}
	case hasRegisters:
		s.additions++
		register.RaiseOne(s.ownRegisters(), hash, s.additions, &s.cachedCount)
	default:
		s.live().add(hash)
	}
}

// AddBatch inserts every key of a well-formed column. If a sparse sketch cannot grow for some, it
// takes the others, and the code is NoMemory.
func (s *Sketch) AddBatch(column *keys.Column) (code errs.Code) {
	var cursor keys.Cursor
	var chunk hashing.Chunk
	added := 0
	cursor.Start(column, s.hasher())
	for cursor.Next(&chunk).N > 0 {
		s.recordHashes(chunk.Firsts(), &code)
		added += chunk.Len
	}
	s.countAdditions(uint64(added))
	return code
}

// recordHashes does not count the additions. It sets code if a sparse sketch loses a key.
func (s *Sketch) recordHashes(hashes []uint64, code *errs.Code) {
	if s.form == hasTokens {
		hashes = s.recordAsTokens(hashes, code)
	}
	switch s.form {
	case hasRegisters:
		s.cachedCount = staleBits
		register.RaiseAll(s.ownRegisters(), hashes)
	case hasLiveState:
		s.live().recordHashes(hashes)
	}
}

//go:noinline // to keep its frame out of the common path
func (s *Sketch) growToRecord(token uint32) bool {
	ok := s.absorbTokens([]uint32{token})
	if !ok {
		s.marks |= lostKey
	}
	return ok
}

// recordAsTokens returns the hashes that are left if the sketch gives up its tokens.
func (s *Sketch) recordAsTokens(hashes []uint64, code *errs.Code) []uint64 {
	var buffer tokenset.Buffer
	for len(hashes) > 0 && s.form == hasTokens {
		tokens := buffer[:min(len(hashes), len(buffer))]
		for i := range tokens {
			tokens[i] = tokenOf(hashes[i])
		}
		set := s.tokens()
		done := set.Insert(tokens)
		s.setTokenCount(set.Len())
		if done < len(tokens) {
			if !s.growToRecord(tokens[done]) {
				*code = errs.NoMemory
			}
			done++
		}
		hashes = hashes[done:]
	}
	return hashes
}
