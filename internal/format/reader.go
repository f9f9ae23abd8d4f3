package format

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/file"
	"xtcprob/internal/mem"
)

// A Reader yields one stored filter or sketch. Call Begin, then Next until that is empty, then
// Verify. Close must follow in every case.
type Reader struct {
	outcome
	data []byte // the caller's buffer, and after Begin what is left of a payload in memory

	isFile    bool
	streaming bool // the payload is still in the file, and has not been verified
	source    file.Source
	left      uint64 // unread bytes of the file
	block     mem.Block
	sum       checksum
}

// FromBuffer reads data, which must hold one stored form and nothing more.
func FromBuffer(data []byte) Reader { return Reader{data: data} }

// FromFile reads the file at path.
func FromFile(path file.Path) (r Reader) {
	source, size, errno := file.Open(path)
	r.record(errno)
	r.isFile, r.source, r.left = errno == 0, source, size
	return r
}

// Begin reads the header. When it succeeds the payload is all there, so what its size implies is
// safe to allocate. For a buffer, the checksum has been verified too.
func (r *Reader) Begin(want Kind, header *Header) errs.Code {
	switch {
	case r.code != errs.OK:
		return r.code
	case r.isFile:
		return r.beginFile(want, header)
	}
	return r.open(r.data, want, header)
}

func (r *Reader) open(data []byte, want Kind, header *Header) errs.Code {
	payload, fault := Open(data, want, header)
	r.data = payload
	return fault.Code()
}

func (r *Reader) beginFile(want Kind, header *Header) errs.Code {
	var buffer [HeaderSize]byte
	size := r.left
	start := r.read(buffer[:min(size, HeaderSize)])
	if r.code != errs.OK {
		return r.code
	}
	if fault := header.decode(start); fault != Sound {
		return fault.Code()
	}
	if fault := header.fits(size); fault != Sound {
		return fault.Code()
	}
	if header.Packed {
		if whole := r.scratch(size); whole != nil {
			r.read(whole[copy(whole, start):])
		}
		if r.code != errs.OK {
			return r.code
		}
		return r.open(r.block.Bytes(), want, header)
	}
	r.streaming = true
	r.sum.add(start)
	return r.Refuse(header.judge(want))
}

// Refuse returns the code for a fault that was found in the header. Only the checksum can tell a
// newer release's field from a damaged one, so for that fault it reads a file to its end.
func (r *Reader) Refuse(fault Fault) errs.Code {
	if fault == Newer && r.streaming {
		for len(r.Next()) > 0 {
		}
		if code := r.Verify(); code != errs.OK {
			return code
		}
	}
	if r.code != errs.OK {
		return r.code // The fault may only be the result of a failed read.
	}
	return fault.Code()
}

func (r *Reader) read(space []byte) []byte {
	r.left -= uint64(len(space))
	r.record(r.source.Read(space))
	return space
}

// scratch returns n bytes, or nil. No later request may be larger than the first.
func (r *Reader) scratch(n uint64) []byte {
	if r.block.Size() == 0 {
		var ok bool
		if r.block, ok = (mem.Allocator{}).Alloc(n); !ok {
			r.code = errs.NoMemory
			return nil
		}
	}
	return r.block.Bytes()[:n]
}

// Next returns the next chunk of the payload, which stays valid until the next Next or Close.
func (r *Reader) Next() []byte {
	if !r.streaming {
		chunk := r.data[:min(len(r.data), ChunkSize)]
		r.data = r.data[len(chunk):]
		return chunk
	}
	if r.left == checksumSize || r.code != errs.OK {
		return nil
	}
	chunk := r.read(r.scratch(min(r.left-checksumSize, ChunkSize)))
	r.sum.add(chunk)
	return chunk
}

// Verify reports whether the whole payload arrived undamaged.
func (r *Reader) Verify() errs.Code {
	if r.code == errs.OK && r.streaming {
		var stored [checksumSize]byte
		if r.read(stored[:]); r.code == errs.OK && !r.sum.matches(stored[:]) {
			return errs.Invalid
		}
	}
	return r.code
}

// Close releases the file and its scratch space.
func (r *Reader) Close() {
	if r.isFile {
		r.source.Close()
	}
	r.block.Free()
}

// Payload looks ahead at what Next has yet to return, so that it can be checked before anything is
// allocated. It reports false for a file that is read in chunks.
func (r *Reader) Payload() ([]byte, bool) { return r.data, !r.streaming }
