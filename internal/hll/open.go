package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/hll/codec"
)

// stored is an exported or packed sketch whose header has been checked.
type stored struct {
	options   Options
	additions uint64
	payload   codec.Payload
}

// decodeHeader fills in all but the payload's bytes.
func (st *stored) decodeHeader(h *format.Header) format.Fault {
	precision, encoding, last := h.Parameters[0], h.Parameters[1], codec.Registers
	packed := h.Envelope == format.Packed
	if h.Envelope == format.Placed {
		return format.Foreign
	}
	if packed {
		last = codec.CompressedRegisters
	}
	if encoding > uint64(last) {
		return format.Newer
	}
	o, p := &st.options, &st.payload
	o.Precision, o.Hash, o.Seed, o.Flags = int(min(precision, 64)), h.Hasher.Kind, h.Hasher.Seed, Flags(h.Flags)
	p.Encoding, p.Precision, p.Packed = codec.Encoding(encoding), o.Precision, packed
	if packed && p.Encoding.Plain() == codec.Tokens {
		o.Flags = Sparse
	}
	if !o.valid() || encoding == 0 || h.Parameters[3] != 0 || h.PayloadSize > format.ChunkSize {
		return format.Damaged
	}
	p.MaxTokens, st.additions = o.tokenLimit(), h.Parameters[2]
	return format.NoFault
}

// Peek returns the options that Restore would give the sketch, from its header alone.
func Peek(data []byte) (Options, errs.Code) {
	var header format.Header
	var st stored
	fault := format.Peek(data, format.HLL, &header)
	if fault == format.NoFault {
		fault = st.decodeHeader(&header)
	}
	return st.options, fault.Code()
}

// Check says why Restore or Attach would refuse data, and allocates nothing.
func Check(data []byte) format.Fault {
	var header format.Header
	var st stored
	payload, fault := format.Open(data, format.HLL, &header)
	switch {
	case fault != format.NoFault:
		return fault
	case header.Envelope == format.Placed:
		return checkPlaced(&header)
	}
	st.payload.Bytes = payload
	if fault = st.decodeHeader(&header); fault == format.NoFault && !st.payload.Valid() {
		return format.Damaged
	}
	return fault
}

// Restore makes the sketch that r holds. It accepts only what Store or Pack could have written.
func Restore(r *format.Reader) (*Sketch, errs.Code) {
	var st stored
	if code := st.read(r); code != errs.OK {
		return nil, code
	}
	if !st.payload.Valid() {
		return nil, errs.Invalid
	}
	s, code := New(st.options)
	if code != errs.OK {
		return nil, code
	}
	if code := s.fill(&st.payload); code != errs.OK {
		s.Free()
		return nil, code
	}
	s.countAdditions(st.additions)
	return s, errs.OK
}

// fill puts a valid payload into a new sketch. Copying registers takes less stack than merging them.
func (s *Sketch) fill(p *codec.Payload) errs.Code {
	if p.Encoding.Plain() != codec.Registers {
		return s.absorbList(p)
	}
	if !s.makeDense() {
		return errs.NoMemory
	}
	p.CopyRegisters(s.registers)
	s.forgetTokens()
	return errs.OK
}

//go:noinline // to keep the header out of its caller's frame
func (st *stored) read(r *format.Reader) errs.Code {
	var header format.Header
	if code := r.Begin(format.HLL, &header); code != errs.OK {
		return code
	}
	if fault := st.decodeHeader(&header); fault != format.NoFault {
		return r.Refuse(fault)
	}
	st.payload.Bytes = r.Next()
	return r.Verify()
}

//go:noinline // to keep the header out of its caller's frame
func (st *stored) open(data []byte) format.Fault {
	var header format.Header
	payload, fault := format.Open(data, format.HLL, &header)
	if fault != format.NoFault {
		return fault
	}
	st.payload.Bytes = payload
	return st.decodeHeader(&header)
}
