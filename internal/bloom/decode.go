package bloom

import (
	"encoding/binary"
	"math"

	"xtcprob/internal/bloom/fingerprint"
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
)

// A stored is the plan of a stored filter, in any envelope. Every way of opening one starts from it.
type stored struct {
	plan
	placed bool
	// words are those of all the stages or, in a file that is read in chunks, the first of them.
	// For fingerprints, they are the payload in the same way.
	words        []byte
	fingerprints uint64
}

// decode checks all that can be checked before anything is allocated.
func (s *stored) decode(r *format.Reader) errs.Code {
	var header format.Header
	if code := r.Begin(format.Bloom, &header); code != errs.OK {
		return code
	}
	if fault := s.decodeHeader(&header); fault != format.NoFault {
		return r.Refuse(fault)
	}
	payload, whole := r.Payload()
	if whole {
		r.NextOf(len(payload))
	} else {
		payload = r.Next()
	}
	if s.hasFingerprints() {
		if s.words = payload; whole && !fingerprint.Valid(payload, s.fingerprints) {
			return r.Refuse(format.Damaged)
		}
		return r.Refuse(format.NoFault)
	}
	if !s.decodeDirectory(payload, header.PayloadSize) {
		return r.Refuse(format.Damaged)
	}
	if s.words = payload[s.directorySize():]; whole && !r.Trusted && !s.placed && s.hasStrayBits() {
		return r.Refuse(format.Damaged)
	}
	return r.Refuse(format.NoFault)
}

func (s *stored) decodeHeader(h *format.Header) format.Fault {
	s.Capacity, s.Rate = h.Parameters[2], math.Float64frombits(h.Parameters[3])
	s.Hash, s.Seed, s.Flags = h.Hasher.Kind, h.Hasher.Seed, Flags(h.Flags)
	s.placed = h.Envelope == format.Placed
	if h.Kind == format.Fingerprints {
		return s.decodeFingerprintHeader(h)
	}
	if !s.valid() || s.hasFingerprints() || (s.Flags&Grow != 0) != (h.Kind == format.GrowingBloom) {
		return format.Damaged
	}
	if s.Flags&Grow != 0 {
		if h.Parameters[0] < 1 || h.Parameters[0] > maxStages {
			return format.Damaged
		}
		s.count, s.added = int(h.Parameters[0]), h.Parameters[1]
		return format.NoFault
	}
	g, ok := decodeGeometry(h.Parameters[0], h.Parameters[1], s.Flags)
	switch {
	case !ok || !s.placed && g.bytes() != h.PayloadSize:
		return format.Damaged
	case g.bytes() > h.PayloadSize:
		return format.CutShort
	}
	s.count, s.stages[0] = 1, g
	return format.NoFault
}

func decodeGeometry(bits, probes uint64, flags Flags) (geometry, bool) {
	g := geometry{bits, uint32(probes)}
	return g, probes <= maxProbes && g.validFor(flags)
}

// decodeDirectory reads each byte once, as another process may change it.
func (s *stored) decodeDirectory(start []byte, payloadSize uint64) bool {
	if s.Flags&Grow == 0 {
		return true
	}
	if len(start) < s.directorySize() {
		return false
	}
	left := payloadSize - uint64(s.directorySize())
	for i := range s.count {
		entry := start[i*entrySize:]
		g, ok := decodeGeometry(binary.LittleEndian.Uint64(entry), binary.LittleEndian.Uint64(entry[8:]), s.Flags)
		if !ok || g.bytes() > left {
			return false
		}
		s.stages[i], left = g, left-g.bytes()
	}
	for _, padding := range start[s.count*entrySize : s.directorySize()] {
		if padding != 0 {
			return false
		}
	}
	// Without this check, a small file could claim options under which its next stage takes all
	// memory.
	usual, ok := s.stageGeometry(s.count - 1)
	return left == 0 && ok && s.stages[s.count-1].bits >= usual.bits/2
}

// hasStrayBits reports whether any stage has a bit beyond its end. It needs all the words.
func (s *stored) hasStrayBits() bool {
	end := uint64(0)
	for _, g := range s.stages[:s.count] {
		end += g.bytes()
		if binary.LittleEndian.Uint64(s.words[end-8:])&g.beyondEnd() != 0 {
			return true
		}
	}
	return false
}
