package hll

import (
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/hll/codec"
	"xtcprob/internal/hll/register"
	"xtcprob/internal/mem"
)

// StoredSize is the number of bytes that Store would write now.
func (s *Sketch) StoredSize() uint64 { return uint64(s.plainSize()) + format.Overhead }

func (s *Sketch) plainSize() (size int) {
	if n, complete, _ := s.countTokens(); complete {
		_, size = codec.PlainTokens(n)
		return size
	}
	var buffer mem.ReadBuffer
	m := 1 << s.precision()
	for at, used := 0, 0; at < m && size < m; {
		registers := s.registers().Read(at, &buffer)
		at, used = at+len(registers), used+register.Survey(registers, s.precision()).Used
		_, size = codec.PlainRegisters(used, m)
	}
	return size
}

// Store writes the sketch, and finishes w.
func (s *Sketch) Store(w *format.Writer) errs.Code {
	var snap snapshot
	source, code := s.source(&snap)
	if code != errs.OK {
		return code
	}
	w.Begin(&format.Header{
		Kind:        format.HLL,
		Hasher:      s.hasher(),
		Flags:       uint32(s.flags()),
		PayloadSize: uint64(source.Size),
		Parameters:  [4]uint64{uint64(s.precision()), uint64(source.Encoding), snap.additions},
	})
	if payload := w.Next(); len(payload) > 0 {
		source.WritePlain(payload)
	}
	snap.free()
	return w.Finish()
}

// source takes a snapshot, which must be freed unless this fails.
func (s *Sketch) source(snap *snapshot) (codec.Source, errs.Code) {
	if s.lost() {
		return codec.Source{}, errs.NoMemory
	}
	if code := s.snapshot(snap); code != errs.OK {
		return codec.Source{}, code
	}
	if tokens, ok := snap.tokens(); ok {
		return codec.FromTokens(tokens), errs.OK
	}
	return codec.FromRegisters(snap.registers, s.precision()), errs.OK
}

// PackSize is enough space for Pack. If others can add meanwhile, it allows for any contents.
func (s *Sketch) PackSize() int {
	_, size := codec.PlainTokens(exactLimit)
	if s.form == hasLiveState {
		size = max(size, 1<<s.precision())
	} else if n, complete, _ := s.countTokens(); complete {
		_, size = codec.PlainTokens(n)
	} else {
		size = 1 << s.precision()
	}
	return format.PackedSize(size, s.seed)
}

// Pack writes the packed form at the start of space, or nothing if that is too small.
func (s *Sketch) Pack(space []byte) (written int, code errs.Code) {
	var snap snapshot
	source, code := s.source(&snap)
	if code != errs.OK {
		return 0, code
	}
	// Measuring takes as long as writing, so it is left out if even the plain payload would fit.
	if len(space) < format.PackedSize(source.Size, s.seed) &&
		len(space) < format.PackedSize(source.PackedSize(), s.seed) {
		snap.free()
		return 0, errs.Range
	}
	encoding, size := source.WritePacked(space)
	snap.free()
	return format.WrapPacked(space, size, s.hasher(), s.precision(), byte(encoding)), errs.OK
}
