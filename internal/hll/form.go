package hll

import (
	"xtcprob/internal/hll/register"
)

// A form says what an add has to update. A sketch that is not concurrent ends in registersOnly.
type form uint8

const (
	// tokensOnly is a sparse sketch, until its tokens would outgrow the registers.
	tokensOnly form = iota
	// tokensAndRegisters is a dense sketch that has at most exactLimit tokens.
	tokensAndRegisters
	registersOnly
	// concurrent never changes, since other threads read it. The state says if it has its tokens.
	concurrent
)

func (s *Sketch) emptyForm() form {
	switch s.flags {
	case Sparse:
		return tokensOnly
	case Concurrent:
		return concurrent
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
	case tokensAndRegisters:
		register.Raise(s.registers, hash)
		s.early.insert(tokenOf(hash))
		if s.early.overflowed() {
			s.forgetTokens()
		}
	case concurrent:
		// The register comes first, so whoever finds the tokens overflowed finds the key there.
		register.RaiseAtomic(s.registers, hash)
		if !s.early.overflowed() {
			s.early.insert(tokenOf(hash))
		}
	}
}

// recordHashes is record for each hash.
func (s *Sketch) recordHashes(hashes []uint64) {
	switch {
	case s.form == registersOnly:
		register.RaiseAll(s.registers, hashes)
	case s.form == concurrent && s.early.overflowed():
		register.RaiseAllAtomic(s.registers, hashes)
	default:
		for _, hash := range hashes {
			s.record(hash)
		}
	}
}

// forgetTokens leaves a sketch that has registers to rely on them alone.
func (s *Sketch) forgetTokens() {
	if s.early != nil {
		s.early.overflow()
	}
	if s.form == concurrent {
		return
	}
	s.form, s.inline = registersOnly, s.hasher.InlineLimit()
}
