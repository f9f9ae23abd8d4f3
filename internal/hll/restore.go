package hll

import (
	"encoding/binary"

	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/hll/register"
)

// Restore makes the sketch that r holds. It accepts only what Store could have written.
func Restore(r *format.Reader) (*Sketch, errs.Code) {
	var header format.Header
	if code := r.Begin(format.HLL, &header); code != errs.OK {
		return nil, code
	}
	p := &header.Parameters
	o := Options{Precision: int(min(p[0], 64)), Hash: header.Hasher.Kind, Seed: header.Hasher.Seed, Flags: Flags(header.Flags)}
	if !o.valid() || p[3] != 0 || header.PayloadSize > format.ChunkSize {
		return nil, errs.Invalid
	}
	if encoding(p[1]) > asRegisters || header.Packed {
		return nil, r.Refuse(format.Newer)
	}
	form, payload := encoding(p[1]), r.Next()
	if code := r.Verify(); code != errs.OK {
		return nil, code
	}
	if !validPayload(&o, form, payload) {
		return nil, errs.Invalid
	}
	s, code := New(o)
	if code != errs.OK {
		return nil, code
	}
	if !s.decode(form, payload) {
		s.Free()
		return nil, errs.NoMemory
	}
	s.countAdditions(p[2])
	return s, errs.OK
}

func wordAt(payload []byte, i int) uint32 { return binary.LittleEndian.Uint32(payload[4*i:]) }

func validPayload(o *Options, form encoding, payload []byte) bool {
	words, used := len(payload)/4, 0
	switch form {
	case asTokens:
		return len(payload)%4 == 0 && words <= o.tokenLimit() && validTokens(payload)
	case asEntries:
		if words == 0 || !validEntries(payload, o.Precision) {
			return false
		}
		used = words
	case asRegisters:
		for _, value := range payload {
			if !register.Possible(value, o.Precision) {
				return false
			}
		}
		used = countUsed(payload)
	}
	proper, size := registerEncoding(used, 1<<o.Precision)
	return form == proper && len(payload) == size
}

func validTokens(payload []byte) bool {
	for i := range len(payload) / 4 {
		if token := wordAt(payload, i); !possibleToken(token) || i > 0 && token <= wordAt(payload, i-1) {
			return false
		}
	}
	return true
}

func validEntries(payload []byte, precision int) bool {
	next := uint32(0)
	for i := range len(payload) / 4 {
		index, value := wordAt(payload, i)>>8, byte(wordAt(payload, i))
		if index < next || index >= 1<<precision || value == 0 || !register.Possible(value, precision) {
			return false
		}
		next = index + 1
	}
	return true
}

// decode fills a new sketch. It reports false if a sparse one runs out of memory.
func (s *Sketch) decode(form encoding, payload []byte) bool {
	if form == asTokens {
		for i := 0; i < len(payload)/4 && !s.lost; i++ {
			s.record(hashOf(wordAt(payload, i)))
		}
		return !s.lost
	}
	if !s.makeDense() {
		return false
	}
	if form == asRegisters {
		copy(s.registers, payload)
	} else {
		for i := range len(payload) / 4 {
			entry := wordAt(payload, i)
			s.registers[entry>>8] = byte(entry)
		}
	}
	s.forgetTokens()
	return true
}
