package bloom

import (
	"encoding/binary"
	"math"

	"xtcprob/internal/format"
	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

// This file turns a plan into a header, and for a growing filter a directory of stages, and back.

const entrySize = 16 // of the directory: a stage's bits and probes

// parameters are those of a filter that does not grow.
func (o *Options) parameters(g geometry) [4]uint64 {
	return [4]uint64{g.bits, uint64(g.probes), o.Capacity, math.Float64bits(o.Rate)}
}

// decode reports whether the fields of a header are valid options.
func (o *Options) decode(hasher hashing.Hasher, flags uint32, parameters *[4]uint64) bool {
	o.Capacity, o.Rate = parameters[2], math.Float64frombits(parameters[3])
	o.Hash, o.Seed, o.Flags = hasher.Kind, hasher.Seed, Flags(flags)
	return o.valid()
}

func decodeGeometry(bits, probes uint64, flags Flags) (geometry, bool) {
	g := geometry{bits, uint32(probes)}
	return g, probes <= maxProbes && g.validFor(flags)
}

// decodeFixed takes the fields of a header, and reports whether they describe a filter that does
// not grow.
func (o *Options) decodeFixed(hasher hashing.Hasher, flags uint32, parameters *[4]uint64) (geometry, bool) {
	g, ok := decodeGeometry(parameters[0], parameters[1], Flags(flags))
	return g, ok && o.decode(hasher, flags, parameters) && o.Flags&Grow == 0
}

// directorySize leaves the words on a cache line, if the file is mapped.
func (p *plan) directorySize() int {
	if p.Flags&Grow == 0 {
		return 0
	}
	return (p.count*entrySize + mem.CacheLine - 1) / mem.CacheLine * mem.CacheLine
}

func (p *plan) header() format.Header {
	h := format.Header{
		Kind:        format.Bloom,
		Hasher:      hashing.New(p.Hash, p.Seed),
		Flags:       uint32(p.Flags),
		PayloadSize: uint64(p.directorySize()),
		Parameters:  p.parameters(p.stages[0]),
	}
	if p.Flags&Grow != 0 {
		h.Kind, h.Parameters[0], h.Parameters[1] = format.GrowingBloom, uint64(p.count), p.added
	}
	for _, g := range p.stages[:p.count] {
		h.PayloadSize += g.bytes()
	}
	return h
}

func (p *plan) decodeHeader(h *format.Header) (ok bool) {
	if h.Kind == format.Bloom {
		p.count = 1
		p.stages[0], ok = p.decodeFixed(h.Hasher, h.Flags, &h.Parameters)
		return ok && p.stages[0].bytes() == h.PayloadSize
	}
	p.count, p.added = int(min(h.Parameters[0], maxStages+1)), h.Parameters[1]
	return p.decode(h.Hasher, h.Flags, &h.Parameters) && p.Flags&Grow != 0 && p.count >= 1 && p.count <= maxStages
}

// encodeDirectory returns the rest of out.
func (p *plan) encodeDirectory(out []byte) []byte {
	if p.Flags&Grow == 0 {
		return out
	}
	clear(out[:p.directorySize()])
	for i, g := range p.stages[:p.count] {
		binary.LittleEndian.PutUint64(out[i*entrySize:], g.bits)
		binary.LittleEndian.PutUint64(out[i*entrySize+8:], uint64(g.probes))
	}
	return out[p.directorySize():]
}

// decodeDirectory follows decodeHeader. It reads each byte once, as another process may change it.
func (p *plan) decodeDirectory(start []byte, payloadSize uint64) bool {
	if p.Flags&Grow == 0 {
		return true
	}
	if len(start) < p.directorySize() {
		return false
	}
	left := payloadSize - uint64(p.directorySize())
	for i := range p.count {
		entry := start[i*entrySize:]
		g, ok := decodeGeometry(binary.LittleEndian.Uint64(entry), binary.LittleEndian.Uint64(entry[8:]), p.Flags)
		if !ok || g.bytes() > left {
			return false
		}
		p.stages[i], left = g, left-g.bytes()
	}
	for _, padding := range start[p.count*entrySize : p.directorySize()] {
		if padding != 0 {
			return false
		}
	}
	// Without this check, a small file could claim options under which its next stage takes all
	// memory.
	usual, ok := p.stageGeometry(p.count - 1)
	return left == 0 && ok && p.stages[p.count-1].bits >= usual.bits/2
}

// endsCleanly reports whether no stage in a whole payload has a bit beyond its end.
func (p *plan) endsCleanly(payload []byte) bool {
	end := uint64(p.directorySize())
	for _, g := range p.stages[:p.count] {
		end += g.bytes()
		if binary.LittleEndian.Uint64(payload[end-8:])&g.beyondEnd() != 0 {
			return false
		}
	}
	return true
}

// open reads the plan of an export in place, and returns the words of its stages.
func (p *plan) open(data []byte, trusted bool) (words []byte, fault format.Fault) {
	var header format.Header
	var payload []byte
	if trusted {
		payload, fault = format.OpenTrusted(data, format.Bloom, &header)
	} else {
		payload, fault = format.Open(data, format.Bloom, &header)
	}
	if fault != format.Sound {
		return nil, fault
	}
	if !p.decodeHeader(&header) || !p.decodeDirectory(payload, header.PayloadSize) || !trusted && !p.endsCleanly(payload) {
		return nil, format.Damaged
	}
	return payload[p.directorySize():], format.Sound
}

// StoredOptions returns the options in the header of a filter of either kind.
func StoredOptions(h *format.Header) (Options, format.Fault) {
	var p plan
	fault := format.DamagedUnless(p.decodeHeader(h))
	return p.Options, fault
}

// Check judges a filter in a sound envelope as Restore would, and allocates nothing.
func Check(h *format.Header, payload []byte) format.Fault {
	var p plan
	return format.DamagedUnless(p.decodeHeader(h) && p.decodeDirectory(payload, h.PayloadSize) && p.endsCleanly(payload))
}
