package format

import (
	"encoding/binary"

	"xtcprob/internal/errs"
	"xtcprob/internal/file"
	"xtcprob/internal/mem"
)

// A Writer stores one filter or sketch. Call Begin, fill what Next returns until that is empty, then
// Finish.
type Writer struct {
	outcome
	// Size is the stored size, once Begin has run.
	Size uint64
	// Force replaces even a file that the caller may not write.
	Force bool

	path      file.Path // nil when writing to memory
	allocator mem.Allocator
	draft     *file.Draft
	block     mem.Block
	space     []byte // the rest of the caller's buffer, or scratch for a file
	pending   []byte // handed out, and not yet summed
	left      uint64
	sum       checksum
}

// ToBuffer writes to the start of buffer, or nothing if that is too small.
func ToBuffer(buffer []byte) Writer { return Writer{space: buffer} }

// ToFile replaces the file at path, or leaves it as it was. Its buffers come from allocator.
func ToFile(path file.Path, allocator mem.Allocator) Writer {
	return Writer{path: path, allocator: allocator}
}

// Begin writes the header.
func (w *Writer) Begin(header *Header) {
	w.left, w.Size = header.PayloadSize, header.PayloadSize+Overhead
	if w.path != nil {
		if w.createDraft(); w.code == errs.OK && header.Flags&concurrentFlag != 0 && holdsPlaced(w.path) {
			w.code = errs.Exists // It may be the handle's own file, to which others are adding.
		}
	} else if uint64(len(w.space)) < w.Size {
		w.code = errs.Range
	}
	if w.code == errs.OK {
		w.pending = w.space[:HeaderSize]
		header.encodeExport(w.pending)
	}
}

func (w *Writer) createDraft() {
	draft, scratch, block := mem.New[file.Draft](w.allocator, min(w.Size, ChunkSize))
	if draft == nil {
		w.code = errs.NoMemory
		return
	}
	w.space, w.block, draft.Force = scratch, block, w.Force
	if w.record(draft.Create(w.path)); w.code == errs.OK {
		w.draft = draft
	}
}

// Next returns the space for the next chunk of the payload.
func (w *Writer) Next() []byte {
	if w.flush(); w.code != errs.OK {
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
	if w.draft != nil {
		w.record(w.draft.Write(w.pending))
	} else {
		w.space = w.space[len(w.pending):]
	}
	w.pending = nil
}

// Finish writes the checksum, releases everything, and returns the first failure.
func (w *Writer) Finish() errs.Code {
	if w.flush(); w.code == errs.OK {
		w.pending = w.space[:checksumSize]
		binary.LittleEndian.PutUint64(w.pending, uint64(w.sum))
		w.flush()
	}
	if w.draft != nil && w.code == errs.OK {
		w.record(w.draft.Commit())
	} else if w.draft != nil {
		w.draft.Abandon()
	}
	w.block.Free()
	return w.code
}
