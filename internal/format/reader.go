package format

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/mem"
)

// A Reader yields one stored filter or sketch, in any envelope. Call Begin, then Next until that is
// empty, then Verify. For a stream, Close must follow in every case.
type Reader struct {
	Source Source
	// Fault is why the bytes were refused, if they were.
	Fault Fault
	// Trusted waives, for a buffer, every check that would read the whole payload.
	Trusted bool
	data    []byte // the caller's buffer, and after Begin what is left of a payload in memory

	code      errs.Code // the first failure, after which every step does nothing
	isStream  bool
	streaming bool   // the payload is still in the stream
	summing   bool   // and a checksum follows it there
	left      uint64 // unread bytes of the stream, and after Begin of the payload
	block     mem.Block
	sum       checksum
}

// FromBuffer reads data, which must hold one stored form and nothing more.
func FromBuffer(data []byte) Reader { return Reader{data: data} }

// FromStream reads a source that holds size bytes, which must be one stored form.
func FromStream(source Source, size uint64) Reader {
	return Reader{Source: source, isStream: true, left: size}
}

// Begin reads the header. When it succeeds the payload is all there, so what its size implies is
// safe to allocate. For a buffer, the checksum has been verified too.
func (r *Reader) Begin(want Kind, header *Header) errs.Code {
	switch {
	case r.code != errs.OK:
		return r.code
	case r.isStream:
		return r.beginStream(want, header)
	case r.Trusted:
		r.data, r.Fault = header.findPayload(r.data)
		if r.Fault == NoFault {
			r.Fault = header.validate(want)
		}
	default:
		r.data, r.Fault = Open(r.data, want, header)
	}
	return r.Fault.Code()
}

func (r *Reader) beginStream(want Kind, header *Header) errs.Code {
	var buffer [HeaderSize]byte
	size := r.left
	start := r.read(buffer[:min(size, HeaderSize)])
	if fault := header.decodeAndMeasure(start, size); fault != NoFault || r.code != errs.OK {
		return r.Refuse(fault)
	}
	if header.Envelope == Packed {
		if whole := r.scratch(size); whole != nil {
			r.read(whole[copy(whole, start):])
			r.data, r.Fault = Open(whole, want, header)
		}
		return r.Refuse(r.Fault)
	}
	r.streaming, r.summing, r.left = true, header.Envelope == Export, header.PayloadSize
	r.sum.add(start)
	return r.Refuse(header.validate(want))
}

// Refuse records a fault that was found in the bytes, and returns its code. Only the checksum can
// tell a newer release's field from a damaged one, so for that fault it reads a stream to its end.
func (r *Reader) Refuse(fault Fault) errs.Code {
	if fault == Newer && r.summing {
		for len(r.Next()) > 0 {
		}
		if code := r.Verify(); code != errs.OK {
			return code
		}
	}
	return r.recordFault(fault)
}

// Code is the failure of any read so far.
func (r *Reader) Code() errs.Code { return r.code }

func (r *Reader) recordFault(fault Fault) errs.Code {
	if r.code != errs.OK {
		return r.code // The fault may only be the result of a failed read.
	}
	r.Fault = fault
	return fault.Code()
}

func (r *Reader) read(space []byte) []byte {
	if r.code == errs.OK && !r.Source.Fill(space) {
		r.code = errs.IO
	}
	return space
}

// scratch returns n bytes, or nil. No later request may be larger than the first.
func (r *Reader) scratch(n uint64) []byte {
	if r.block.Size() == 0 {
		var ok bool
		r.block, ok = mem.Allocator{}.Alloc(n)
		if !ok {
			r.code = errs.NoMemory
			return nil
		}
	}
	return r.block.Bytes()[:n]
}

// Next returns the next chunk of the payload, which stays valid until the next Next or Close.
func (r *Reader) Next() []byte { return r.NextOf(ChunkSize) }

// NextOf is Next for a piece of at most n bytes. Only in placed memory may n differ from ChunkSize.
func (r *Reader) NextOf(n int) []byte {
	if !r.streaming {
		chunk := r.data[:min(len(r.data), n)]
		r.data = r.data[len(chunk):]
		return chunk
	}
	if r.left == 0 || r.code != errs.OK {
		return nil
	}
	chunk := r.read(r.scratch(min(r.left, uint64(n))))
	r.left -= uint64(len(chunk))
	if r.summing {
		r.sum.add(chunk)
	}
	return chunk
}

// Payload looks ahead at what Next has yet to return, so that it can be used in place, or checked
// before anything is allocated. It reports false for a stream that is read in chunks.
func (r *Reader) Payload() ([]byte, bool) { return r.data, !r.streaming }

// Verify reports whether the whole payload arrived undamaged.
func (r *Reader) Verify() errs.Code {
	if !r.summing {
		return r.code
	}
	var stored [checksumSize]byte
	if !r.sum.matches(r.read(stored[:])) {
		return r.recordFault(Damaged)
	}
	return r.code
}

// Close releases the scratch space, and leaves the Source to its owner.
func (r *Reader) Close() { r.block.Free() }
