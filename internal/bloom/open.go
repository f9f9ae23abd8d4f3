package bloom

import (
	"encoding/binary"
	"math"

	"xtcprob/internal/bloom/fingerprint"
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/mem"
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
	valid := false
	if s.hasFingerprints() {
		s.words, valid = payload, !whole || fingerprint.Valid(payload, s.fingerprints)
	} else if s.decodeDirectory(payload, header.PayloadSize) {
		s.words = payload[s.directorySize():]
		valid = !whole || r.Trusted || s.placed || !s.hasStrayBits()
	}
	if !valid {
		return r.Refuse(format.Damaged)
	}
	return r.Code()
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
		row := start[i*rowSize:]
		g, ok := decodeGeometry(binary.LittleEndian.Uint64(row), binary.LittleEndian.Uint64(row[8:]), s.Flags)
		if !ok || g.bytes() > left {
			return false
		}
		s.stages[i], left = g, left-g.bytes()
	}
	for _, padding := range start[s.count*rowSize : s.directorySize()] {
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

// The ways to open a stored filter. They differ only in where its words end up.

// Peek returns the options of a stored filter, from its header alone.
func Peek(data []byte) (Options, errs.Code) {
	var header format.Header
	var s stored
	fault := format.Peek(data, format.Bloom, &header)
	if fault == format.NoFault {
		fault = s.decodeHeader(&header)
	}
	return s.Options, fault.Code()
}

// StatedSize is how many bytes of a stream Restore will need, if the header at its start is true.
func StatedSize(start []byte) uint64 {
	var header format.Header
	format.Peek(start, format.Bloom, &header)
	if header.Envelope != format.Placed {
		return header.PayloadSize + format.Overhead
	}
	var s stored
	s.decodeHeader(&header)
	return format.HeaderSize + s.stages[0].bytes()
}

// Check says why Restore would refuse data, and allocates nothing.
func Check(data []byte) format.Fault {
	var s stored
	r := format.FromBuffer(data)
	s.decode(&r)
	return r.Fault
}

// Restore makes a filter with its own copy of the words that r holds.
func Restore(r *format.Reader) (*Filter, errs.Code) {
	var s stored
	if code := s.decode(r); code != errs.OK {
		return nil, code
	}
	if s.hasFingerprints() {
		return s.restoreFingerprints(r)
	}
	f, code := build(&s.plan, nil)
	if code != errs.OK {
		return nil, code
	}
	if code := f.fill(&s, r); code != errs.OK {
		f.Free()
		return nil, code
	}
	return f, errs.OK
}

func (f *Filter) fill(s *stored, r *format.Reader) errs.Code {
	chunk, stray := s.words, uint64(0)
	for i := range s.count {
		t := f.stageAt(i)
		if t == &f.table {
			chunk = readWords(t.words[:t.sampleEnd()], f.onSmallPages(), r, chunk)
			f.finishPagingIfDense()
			chunk = readWords(t.words[t.sampleEnd():], f.onSmallPages(), r, chunk)
		} else {
			chunk = readWords(t.words, false, r, chunk)
		}
		stray |= t.words[len(t.words)-1] & t.beyondEnd()
	}
	if code := r.Verify(); code != errs.OK || stray == 0 || s.placed {
		return code
	}
	return r.Refuse(format.Damaged)
}

// readWords takes chunk and then further ones, and returns what it left of the last.
func readWords(words []uint64, sparsely bool, r *format.Reader, chunk []byte) []byte {
	for len(words) > 0 {
		if len(chunk) == 0 {
			chunk = r.Next()
		}
		if len(chunk) == 0 {
			break
		}
		n := min(len(words), len(chunk)/8)
		if sparsely || !mem.LittleEndian() {
			decodeNonZero(words[:n], chunk)
		} else {
			copy(mem.View[byte](words[:n]), chunk)
		}
		words, chunk = words[n:], chunk[8*n:]
	}
	return chunk
}

func decodeNonZero(words []uint64, data []byte) {
	for i := range words {
		if word := binary.LittleEndian.Uint64(data[8*i:]); word != 0 {
			words[i] = word
		}
	}
}

// decodeInPlace is decode for a filter whose words will be used where they lie.
func (s *stored) decodeInPlace(r format.Reader, trusted bool) errs.Code {
	r.Trusted = trusted
	code := s.decode(&r)
	if code == errs.OK && !mem.ReadableAsWords(s.words) {
		return errs.Unsupported
	}
	return code
}

// Attach makes a handle for the filter that NewIn left in memory.
func Attach(memory []byte) (*Filter, errs.Code) {
	var s stored
	if code := s.decodeInPlace(format.FromPlaced(memory), false); code != errs.OK {
		return nil, code
	}
	return build(&s.plan, s.words)
}

// FromMapping makes a filter that owns the mapping of a saved file, unless it fails. If the file
// is trusted, it reads none of the words. Fingerprints cannot be searched as they are stored, so it
// loads those.
func FromMapping(mapping mem.Mapping, trusted bool) (*Filter, errs.Code) {
	var s stored
	if code := s.decodeInPlace(format.FromBuffer(mapping), trusted); code != errs.OK {
		return nil, code
	}
	if s.hasFingerprints() {
		nothingMore := format.FromBuffer(nil)
		f, code := s.restoreFingerprints(&nothingMore)
		if code == errs.OK {
			mapping.Unmap()
		}
		return f, code
	}
	f, code := build(&s.plan, s.words)
	if code == errs.OK {
		f.mapping = mapping
	}
	return f, code
}

// A ViewStorage is xtc_bloom_view_t.
type ViewStorage [32]uint64

func (storage *ViewStorage) newHandle() *Filter {
	f := mem.Place[Filter](storage[:])
	f.annex = &noAnnex
	return f
}

// View makes a read-only filter in storage, on stored bytes where they lie. The filter needs no
// Free. If the bytes are trusted, it reads only the header. It leaves storage alone if it fails.
func View(data []byte, trusted bool, storage *ViewStorage) (*Filter, errs.Code) {
	if trusted {
		if f := quickView(data, storage); f != nil {
			return f, errs.OK
		}
	}
	return decodedView(data, trusted, storage)
}

//go:noinline // to keep the plan out of a quick view's frame
func decodedView(data []byte, trusted bool, storage *ViewStorage) (*Filter, errs.Code) {
	var s stored
	if code := s.decodeInPlace(format.FromBuffer(data), trusted); code != errs.OK {
		return nil, code
	}
	if s.Flags&Grow != 0 {
		return nil, errs.Invalid // Its stages or fingerprints would not fit in storage.
	}
	f := storage.newHandle()
	s.Flags &^= Concurrent // Atomic loads would need alignment.
	f.bindOptions(&s.Options, s.stages[0], s.words)
	return f, errs.OK
}

// quickView is a shortcut past decodedView for a valid export, and else nil. It keeps the fields in
// registers, with no plan, since a caller may open a view for every lookup.
func quickView(data []byte, storage *ViewStorage) *Filter {
	if !format.IsFixedFilter(data) {
		return nil
	}
	raw, words := format.Split(data)
	flags := Flags(raw.Flags()) &^ Concurrent
	g, ok := decodeGeometry(raw.Parameter(0), raw.Parameter(1), flags)
	if !ok || flags&^Blocked != 0 || g.bytes() != uint64(len(words)) || !mem.ReadableAsWords(words) {
		return nil
	}
	hasher, capacity, rate := raw.Hasher(), raw.Parameter(2), math.Float64frombits(raw.Parameter(3))
	if !hasher.Kind.Valid() || !validGoal(capacity, rate) {
		return nil
	}
	f := storage.newHandle()
	f.capacity, f.rate = capacity, rate
	f.bind(words, g, flags, hasher)
	return f
}
