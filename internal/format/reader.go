package format

import (
	"encoding/binary"

	"xtcprob/internal/errs"
	"xtcprob/internal/file"
	"xtcprob/internal/mem"
)

// A Reader yields one stored sketch. Call Begin, then Next until that is empty, then Verify. Close
// must follow in every case.
type Reader struct {
	outcome
	isFile bool
	source file.Source
	block  mem.Block
	data   []byte // the rest of the caller's buffer
	left   uint64 // unread bytes
	sum    checksum
}

// FromBuffer reads data, which must hold one sketch and nothing more.
func FromBuffer(data []byte) Reader { return Reader{data: data, left: uint64(len(data))} }

// FromFile reads the file at path.
func FromFile(path file.Path) (r Reader) {
	source, size, errno := file.Open(path)
	r.record(errno)
	r.isFile, r.source, r.left = errno == 0, source, size
	return r
}

// Begin reads the header. When it succeeds the payload is all there, so what its size implies is
// safe to allocate. For a buffer, the checksum has been verified too.
func (r *Reader) Begin(kind Kind, header *Header) errs.Code {
	if r.code != errs.OK {
		return r.code
	}
	if r.left < Overhead {
		return errs.Invalid
	}
	var scratch [headerSize]byte
	raw := r.take(headerSize, scratch[:])
	if r.code != errs.OK {
		return r.code
	}
	if code := header.decode(raw); code != errs.OK {
		return code
	}
	if header.Kind != kind || header.PayloadSize != r.left-checksumSize {
		return errs.Invalid
	}
	r.sum.add(raw)
	if !r.isFile && !intact(*r) {
		return errs.Invalid
	}
	return errs.OK
}

// intact reads ahead on a copy of a buffer's Reader.
func intact(r Reader) bool {
	for r.left > checksumSize {
		r.sum.add(r.take(min(r.left-checksumSize, ChunkSize), nil))
	}
	return r.sum.matches(r.data)
}

func (c checksum) matches(stored []byte) bool { return binary.LittleEndian.Uint64(stored) == uint64(c) }

func (r *Reader) take(n uint64, scratch []byte) []byte {
	r.left -= n
	if r.isFile {
		r.record(r.source.Read(scratch[:n]))
		return scratch[:n]
	}
	piece := r.data[:n]
	r.data = r.data[n:]
	return piece
}

// Next returns the next chunk of the payload, which stays valid until the next Next or Close.
func (r *Reader) Next() []byte {
	n := min(r.left-checksumSize, ChunkSize)
	if n == 0 || r.code != errs.OK {
		return nil
	}
	if !r.isFile {
		return r.take(n, nil)
	}
	if r.block.Size() == 0 {
		var ok bool
		if r.block, ok = (mem.Allocator{}).Alloc(n); !ok {
			r.code = errs.NoMemory
			return nil
		}
	}
	chunk := r.take(n, r.block.Bytes())
	r.sum.add(chunk)
	return chunk
}

// Verify reports whether the whole payload arrived undamaged.
func (r *Reader) Verify() errs.Code {
	if r.code == errs.OK && r.isFile {
		var scratch [checksumSize]byte
		if stored := r.take(checksumSize, scratch[:]); r.code == errs.OK && !r.sum.matches(stored) {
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

// LastWord looks ahead at the last eight bytes of a buffer's payload, so that they can be checked
// before anything is allocated. It reports false for a file.
func (r *Reader) LastWord() (uint64, bool) {
	if r.isFile {
		return 0, false
	}
	return binary.LittleEndian.Uint64(r.data[r.left-checksumSize-8:]), true
}
