package bloom

import (
	"encoding/binary"

	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/mem"
)

// StoredSize is the number of bytes that Store writes.
func (f *Filter) StoredSize() uint64 {
	var p plan
	f.describe(&p)
	return p.header().PayloadSize + format.Overhead
}

// Store writes the filter, and finishes w.
func (f *Filter) Store(w *format.Writer) errs.Code {
	var p plan
	f.describe(&p)
	header := p.header()
	w.Begin(&header)
	if space := w.Next(); len(space) > 0 {
		space = p.encodeDirectory(space)
		for i := range p.count {
			space = f.stageAt(i).writeWords(w, space)
		}
	}
	return w.Finish()
}

// writeWords fills space and then further chunks, and returns what it left of the last.
func (t *table) writeWords(w *format.Writer, space []byte) []byte {
	var buffer mem.Snapshot
	for at := 0; at < len(t.words); {
		if len(space) == 0 {
			if space = w.Next(); len(space) == 0 {
				break
			}
		}
		words := t.read(at, min(at+len(space)/8, len(t.words)), &buffer)
		for i, word := range words {
			binary.LittleEndian.PutUint64(space[8*i:], word)
		}
		at, space = at+len(words), space[8*len(words):]
	}
	return space
}

// Restore makes the filter that r holds.
func Restore(r *format.Reader) (*Filter, errs.Code) {
	var header format.Header
	if code := r.Begin(format.Bloom, &header); code != errs.OK {
		return nil, code
	}
	var p plan
	if !p.decodeHeader(&header) {
		return nil, errs.Invalid
	}
	payload, inMemory := r.Payload()
	chunk := r.Next()
	if len(chunk) == 0 || !p.decodeDirectory(chunk, header.PayloadSize) || inMemory && !p.endsCleanly(payload) {
		return nil, r.Refuse(format.Damaged)
	}
	f, code := build(&p, nil)
	if code != errs.OK {
		return nil, code
	}
	if code := f.fill(r, chunk[p.directorySize():]); code != errs.OK {
		f.Free()
		return nil, code
	}
	return f, errs.OK
}

func (f *Filter) fill(r *format.Reader, chunk []byte) errs.Code {
	var stray uint64
	for i := range f.stageCount() {
		s := f.stageAt(i)
		chunk = s.readWords(r, chunk)
		stray |= s.words[len(s.words)-1] & s.beyondEnd()
	}
	if code := r.Verify(); code != errs.OK {
		return code
	}
	return format.DamagedUnless(stray == 0).Code()
}

// readWords takes chunk and then further ones, and returns what it left of the last.
func (t *table) readWords(r *format.Reader, chunk []byte) []byte {
	for words := t.words; len(words) > 0; {
		if len(chunk) == 0 {
			if chunk = r.Next(); len(chunk) == 0 {
				break
			}
		}
		n := min(len(words), len(chunk)/8)
		for i := range n {
			words[i] = binary.LittleEndian.Uint64(chunk[8*i:])
		}
		words, chunk = words[n:], chunk[8*n:]
	}
	return chunk
}
