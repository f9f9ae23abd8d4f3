package hll

import (
	"encoding/binary"

	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/mem"
)

// An encoding is a form of payload. Each state has exactly one, so equal states give equal bytes.
type encoding uint64

const (
	asTokens    encoding = 1 // while the sketch has them
	asEntries   encoding = 2 // index<<8 | register for each that is not empty, while that is shorter
	asRegisters encoding = 3
)

// registerEncoding returns the form and payload size for m registers, of which some are in use.
func registerEncoding(used, m int) (encoding, int) {
	if 4*used < m {
		return asEntries, 4 * used
	}
	return asRegisters, m
}

func countUsed(registers []byte) (used int) {
	for _, register := range registers {
		used += int((uint(register) + 255) / 256)
	}
	return used
}

func (s *Sketch) encoding() (form encoding, size int) {
	if n, ok := s.tokenCount(); ok {
		return asTokens, 4 * n
	}
	var buffer mem.Snapshot
	used := 0
	for at := 0; at < len(s.registers) && 4*used < len(s.registers); {
		registers := s.readRegisters(at, &buffer)
		used += countUsed(registers)
		at += len(registers)
	}
	return registerEncoding(used, len(s.registers))
}

// StoredSize is the number of bytes that Store would write now.
func (s *Sketch) StoredSize() uint64 {
	_, size := s.encoding()
	return uint64(size) + format.Overhead
}

// Store writes the sketch, and finishes w.
func (s *Sketch) Store(w *format.Writer) errs.Code {
	if s.lost {
		return errs.NoMemory
	}
	var snap snapshot
	if code := s.snapshot(&snap); code != errs.OK {
		return code
	}
	form, size := snap.encoding()
	w.Begin(&format.Header{
		Kind:        format.HLL,
		Hasher:      s.hasher,
		Flags:       uint32(s.flags),
		PayloadSize: uint64(size),
		Parameters:  [4]uint64{uint64(s.precision), uint64(form), snap.additions},
	})
	if payload := w.Next(); len(payload) > 0 {
		snap.encode(form, payload)
	}
	snap.free()
	return w.Finish()
}

func (snap *snapshot) encoding() (form encoding, size int) {
	if tokens, ok := snap.tokens(); ok {
		return asTokens, 4 * len(tokens)
	}
	m, used := len(snap.registers), 0
	for at := 0; at < m && 4*used < m; at += 512 {
		used += countUsed(snap.registers[at:min(at+512, m)])
	}
	return registerEncoding(used, m)
}

func (snap *snapshot) encode(form encoding, payload []byte) {
	switch form {
	case asTokens:
		tokens, _ := snap.tokens()
		for i, token := range tokens {
			binary.LittleEndian.PutUint32(payload[4*i:], token)
		}
	case asEntries:
		for index, register := range snap.registers {
			if register != 0 {
				binary.LittleEndian.PutUint32(payload, uint32(index)<<8|uint32(register))
				payload = payload[4:]
			}
		}
	case asRegisters:
		copy(payload, snap.registers)
	}
}
