package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/hll/codec"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/mem"
)

// A payload is read twice, to check it and then to merge it. So a merge is all or nothing, and yet
// only a sparse sketch ever allocates. The functions that hold buffers are not inlined, or their
// frames would add up to more stack than a call may take.

// MergeBytes adds the keys of a sketch in any envelope.
func (s *Sketch) MergeBytes(data []byte) errs.Code {
	var st stored
	if fault := st.readBuffer(data); fault != format.NoFault {
		return fault.Code()
	}
	listsTokens := st.payload.Encoding.Plain() == codec.Tokens
	if st.options.hasher() != s.hasher() || st.options.Precision < s.precision() && !listsTokens {
		return errs.Invalid
	}
	if st.placed {
		return s.absorbPlaced(&st, merging)
	}
	code := s.absorbPayload(&st.payload)
	if code == errs.OK && st.additions > 0 {
		s.countAdditions(st.additions)
	}
	return code
}

// absorbPayload checks the payload, and then adds it.
func (s *Sketch) absorbPayload(p *codec.Payload) errs.Code {
	switch {
	case p.Encoding.Plain() != codec.Registers:
		return s.absorbList(p)
	case !p.Valid():
		return errs.Invalid
	case !s.makeRegisters():
		return errs.NoMemory
	case p.Encoding == codec.Registers:
		s.mergeRegisters(0, p.Bytes, p.Precision)
	default:
		s.mergeCompressedRegisters(p)
	}
	s.finishRegisters()
	return errs.OK
}

//go:noinline
func (s *Sketch) mergeCompressedRegisters(p *codec.Payload) {
	var reader codec.RegisterReader
	reader.Open(p)
	for at, registers := 0, reader.Next(); len(registers) > 0; registers = reader.Next() {
		s.mergeRegisters(at, registers, p.Precision)
		at += len(registers)
	}
}

//go:noinline
func (s *Sketch) absorbList(p *codec.Payload) errs.Code {
	var list codec.ListReader
	if !list.OpenValid(p) {
		return errs.Invalid
	}
	ok := true
	switch {
	case p.Encoding.Plain() == codec.Pairs:
		ok = s.absorbPairs(&list, p.Precision)
	case s.form == hasTokens && s.sparse() && list.Len > len(codec.ListBuffer{}):
		ok = s.absorbTokensAtOnce(&list)
	default:
		for tokens := list.Next(); len(tokens) > 0; tokens = list.Next() {
			ok = s.absorbTokens(tokens)
		}
	}
	if !ok {
		return errs.NoMemory
	}
	return errs.OK
}

// absorbTokensAtOnce gathers a long list, since a sparse sketch could fail to grow half way through.
func (s *Sketch) absorbTokensAtOnce(list *codec.ListReader) bool {
	block, ok := s.allocate(list.Len * mem.SizeOf[uint32]())
	if !ok {
		return false
	}
	all, n := mem.View[uint32](block.Bytes()), 0
	for tokens := list.Next(); len(tokens) > 0; tokens = list.Next() {
		n += copy(all[n:], tokens)
	}
	ok = s.absorbTokens(all[:n])
	block.Free()
	return ok
}

func (s *Sketch) absorbPairs(list *codec.ListReader, precision int) bool {
	if !s.makeRegisters() {
		return false
	}
	for pairs := list.Next(); len(pairs) > 0; pairs = list.Next() {
		s.mergePairs(pairs, precision-s.precision())
	}
	s.finishRegisters()
	return true
}

func (s *Sketch) mergePairs(pairs []uint32, drop int) {
	registers := s.registers().Registers
	if drop == 0 && !s.concurrent() {
		for _, pair := range pairs {
			index, value := codec.SplitPair(pair)
			registers[index] = register.Merged(registers[index], value)
		}
		return
	}
	for _, pair := range pairs {
		index, value := codec.SplitPair(pair)
		if s.concurrent() {
			register.FoldAtomic(registers, []byte{value}, index, drop)
		} else {
			register.Fold(registers, []byte{value}, index, drop)
		}
	}
}
