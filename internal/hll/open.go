package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/hll/codec"
)

// stored is a sketch in any envelope. Every way of opening one decodes it through this type.
type stored struct {
	options   Options
	additions uint64
	// placed means that the payload's Bytes are a state, of which any contents are valid.
	placed  bool
	payload codec.Payload
}

// decodeHeader fills in all but the payload's bytes.
func (st *stored) decodeHeader(h *format.Header) format.Fault {
	o, p := &st.options, &st.payload
	precision, encoding := h.Parameters[0], h.Parameters[1]
	o.Precision, o.Hash, o.Seed, o.Flags = int(min(precision, 64)), h.Hasher.Kind, h.Hasher.Seed, Flags(h.Flags)
	st.placed = h.Envelope == format.Placed
	if st.placed {
		switch {
		case !o.placeable() || h.Parameters != [4]uint64{precision}:
			return format.Damaged
		case h.PayloadSize < o.placedSize():
			return format.CutShort
		}
		return format.NoFault
	}
	p.Encoding, p.Precision, p.Packed = codec.Encoding(encoding), o.Precision, h.Envelope == format.Packed
	if encoding > uint64(codec.CompressedRegisters) || !p.Packed && p.Encoding > codec.Registers {
		return format.Newer
	}
	if p.Packed && p.Encoding.Plain() == codec.Tokens {
		o.Flags = Sparse
	}
	if !o.valid() || encoding == 0 || h.Parameters[3] != 0 || h.PayloadSize > format.ChunkSize {
		return format.Damaged
	}
	p.MaxTokens, st.additions = tokenLimit(o.Precision, o.Flags == Sparse), h.Parameters[2]
	return format.NoFault
}

// read checks the envelope and the header, and finds the payload. Whether that is Valid is left to
// the caller, since a merge can check a short list as it decodes it.
//
//go:noinline // to keep the header out of its caller's frame
func (st *stored) read(r *format.Reader) errs.Code {
	var header format.Header
	if code := r.Begin(format.HLL, &header); code != errs.OK {
		return code
	}
	if fault := st.decodeHeader(&header); fault != format.NoFault {
		return r.Refuse(fault)
	}
	if st.placed {
		st.payload.Bytes = r.NextOf(int(st.options.placedSize()))
	} else {
		st.payload.Bytes = r.Next()
	}
	return r.Verify()
}

//go:noinline // to keep the reader out of its caller's frame
func (st *stored) readBuffer(data []byte) format.Fault {
	r := format.FromBuffer(data)
	st.read(&r)
	return r.Fault
}

func (st *stored) valid() bool { return st.placed || st.payload.Valid() }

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

// Check says why Restore would refuse data, and allocates nothing.
func Check(data []byte) format.Fault {
	var st stored
	fault := st.readBuffer(data)
	if fault == format.NoFault && !st.valid() {
		return format.Damaged
	}
	return fault
}

// Attach makes another handle for a sketch that NewIn built, perhaps in another process.
func Attach(memory []byte) (*Sketch, errs.Code) {
	var st stored
	r := format.FromPlaced(memory)
	if code := st.read(&r); code != errs.OK {
		return nil, code
	}
	return newPlacedHandle(&st.options, st.payload.Bytes)
}

// Restore makes a private copy of the sketch that r holds.
func Restore(r *format.Reader) (*Sketch, errs.Code) {
	var st stored
	if code := st.read(r); code != errs.OK {
		return nil, code
	}
	if !st.valid() {
		return nil, errs.Invalid
	}
	s, code := New(st.options)
	if code != errs.OK {
		return nil, code
	}
	if code := s.fill(&st); code != errs.OK {
		s.Free()
		return nil, code
	}
	s.countAdditions(st.additions)
	return s, errs.OK
}

// fill puts a valid payload into a new sketch. Copying registers takes less stack than merging them.
func (s *Sketch) fill(st *stored) errs.Code {
	switch {
	case st.placed:
		return s.absorbPlaced(st, copying)
	case st.payload.Encoding.Plain() != codec.Registers:
		return s.absorbList(&st.payload)
	case !s.makeRegisters():
		return errs.NoMemory
	}
	st.payload.CopyRegisters(s.registers().Registers)
	s.finishRegisters()
	return errs.OK
}
