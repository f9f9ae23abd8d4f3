package hll

import (
	"xtcprob/internal/hll/register"
)

// A form says what an add has to update.
type form uint8

const (
	// tokensOnly is a sparse sketch, until its tokens would outgrow the registers.
	tokensOnly form = iota
	// tokensAndRegisters is a dense sketch that has at most exactLimit tokens.
	tokensAndRegisters
	// registersOnly is where both of those end.
	registersOnly

	// In the last two forms, others can change the state. So the form stays as it is, and only the
	// state says whether the sketch still has its tokens.

	// concurrent sketches, placed or not, are updated by atomic operations.
	concurrent
	// placedSerial is in the caller's memory, where handles take turns.
	placedSerial
)

func (s *Sketch) emptyForm() form {
	switch {
	case s.flags == Sparse:
		return tokensOnly
	case s.flags == Concurrent:
		return concurrent
	case s.placed:
		return placedSerial
	}
	return tokensAndRegisters
}

// record adds a hash to a sketch of any form. It does not count the addition.
func (s *Sketch) record(hash uint64) {
	if s.form == tokensOnly {
		s.recordSparse(hash)
	} else {
		s.recordDense(hash)
	}
}

func (s *Sketch) recordDense(hash uint64) {
	switch s.form {
	case registersOnly:
		register.Raise(s.registers, hash)
	case concurrent:
		// The register comes first, so whoever finds the tokens overflowed finds the key there.
		register.RaiseAtomic(s.registers, hash)
		if !s.early.overflowed() {
			s.early.insertAtomic(tokenOf(hash))
		}
	default:
		register.Raise(s.registers, hash)
		if !s.early.overflowed() {
			s.recordEarly(tokenOf(hash))
		}
	}
}

func (s *Sketch) recordEarly(token uint32) {
	if s.early.insert(token); s.early.overflowed() {
		s.forgetTokens()
	}
}

// recordHashes is record for each hash.
func (s *Sketch) recordHashes(hashes []uint64) {
	if s.form == tokensOnly {
		hashes = s.recordSparseHashes(hashes)
	}
	switch {
	case s.form == registersOnly:
		register.RaiseAll(s.registers, hashes)
	case s.form == concurrent:
		register.RaiseAllAtomic(s.registers, hashes)
		for i := 0; i < len(hashes) && !s.early.overflowed(); i++ {
			s.early.insertAtomic(tokenOf(hashes[i]))
		}
	case len(hashes) > 0:
		register.RaiseAll(s.registers, hashes)
		for i := 0; i < len(hashes) && !s.early.overflowed(); i++ {
			s.recordEarly(tokenOf(hashes[i]))
		}
	}
}

// forgetTokens leaves a sketch that has registers to rely on them alone.
func (s *Sketch) forgetTokens() {
	if s.mayChange() {
		s.early.overflow()
		return
	}
	s.form, s.inline = registersOnly, s.hasher.InlineLimit()
}
