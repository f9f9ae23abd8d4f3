package format

import (
	"encoding/binary"

	"xtcprob/internal/errs"
	"xtcprob/internal/mem"
)

// A Writer stores one filter or sketch. Call Begin, fill what Next returns until that is empty, then
// Finish.
type Writer struct {
	Sink Sink
	// Size is the stored size, once Begin has run.
	Size uint64

	code      errs.Code // the first failure, after which every step does nothing
	isStream  bool
	allocator mem.Allocator
	block     mem.Block
	space     []byte // the rest of the caller's buffer, or scratch for a stream
	pending   []byte // handed out, and not yet summed
	left      uint64
	sum       checksum
}

// ToBuffer writes to the start of buffer, or nothing if that is too small.
func ToBuffer(buffer []byte) Writer { return Writer{space: buffer} }

// ToStream writes to sink, through a buffer from allocator.
func ToStream(sink Sink, allocator mem.Allocator) Writer {
	return Writer{Sink: sink, isStream: true, allocator: allocator}
}

// Begin writes the header.
func (w *Writer) Begin(header *Header) {
	w.left, w.Size = header.PayloadSize, header.PayloadSize+Overhead
	if w.isStream {
		w.allocateSpace()
	} else if uint64(len(w.space)) < w.Size {
		w.code = errs.Range
	}
	if w.code == errs.OK {
		w.pending = w.space[:HeaderSize]
		header.encodeExport(w.pending)
	}
}

func (w *Writer) allocateSpace() {
	block, ok := w.allocator.Alloc(min(w.Size, ChunkSize))
	if !ok {
		w.code = errs.NoMemory
	}
	w.space, w.block = block.Bytes(), block
}

// Next returns the space for the next chunk of the payload.
func (w *Writer) Next() []byte {
	w.flush()
	if w.code != errs.OK {
		return nil
	}
	w.pending = w.space[:min(w.left, ChunkSize)]
	w.left -= uint64(len(w.pending))
	return w.pending
}

func (w *Writer) flush() {
	if len(w.pending) == 0 {
		return
	}
	w.sum.add(w.pending)
	if !w.isStream {
		w.space = w.space[len(w.pending):]
	} else if !w.Sink.Put(w.pending) {
		w.code = errs.IO
	}
	w.pending = nil
}

// Finish writes the checksum, releases the buffer, and returns the first failure.
func (w *Writer) Finish() errs.Code {
	w.flush()
	if w.code == errs.OK {
		w.pending = w.space[:checksumSize]
		binary.LittleEndian.PutUint64(w.pending, uint64(w.sum))
		w.flush()
	}
	w.block.Free()
	return w.code
}
