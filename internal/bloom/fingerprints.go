package bloom

import (
	"xtcprob/internal/bloom/fingerprint"
	"xtcprob/internal/errs"
	"xtcprob/internal/format"
)

// A filter with fingerprints has a fingerprint.Set in place of a table. Its stored bytes hold
// neither the capacity nor the rate, since those do not change what it answers.

// restoredRate stands in for the rate that was asked for. It is the default of the C options.
const restoredRate = 0.01

func (o *Options) hasFingerprints() bool { return o.Flags&Fingerprints != 0 }

// withFingerprints makes the handle that owns the set, which is nil if there was no memory for it.
func withFingerprints(o Options, set *fingerprint.Set) (*Filter, errs.Code) {
	if set == nil {
		return nil, errs.NoMemory
	}
	f := newWithoutWords(o.Allocator)
	if f == nil {
		set.Free()
		return nil, errs.NoMemory
	}
	f.set, f.flags, f.hasher = set, o.Flags, o.hasher()
	f.capacity, f.rate = o.Capacity, o.Rate
	return f, errs.OK
}

func (f *Filter) runFingerprints(work *task) (hits int) {
	if work.action == Test {
		return f.set.HasChunk(work.chunk, work.ahead, work.found)
	}
	hits = f.set.AddChunk(work.chunk, work.ahead, work.found)
	if work.action == Add {
		return 0
	}
	return hits
}

// shortages changes whenever a filter with fingerprints is short of memory.
func (f *Filter) shortages() uint64 {
	if f.set == nil {
		return 0
	}
	return f.set.Shortages
}

func (f *Filter) copyFingerprints() (*Filter, errs.Code) {
	twin, code := withFingerprints(f.Options(), fingerprint.New(f.Allocator(), 0))
	if code == errs.OK && !twin.set.Merge(f.set) {
		twin.Free()
		return nil, errs.NoMemory
	}
	return twin, code
}

func (f *Filter) combineFingerprints(src *fingerprint.Set, op operation) errs.Code {
	if op != intersect {
		if !f.set.Merge(src) {
			return errs.NoMemory
		}
		return errs.OK
	}
	both := f.set.Intersection(src)
	if both == nil {
		return errs.NoMemory
	}
	f.set.Free()
	f.set = both
	return errs.OK
}

// fingerprintInfo counts the 64 bits of each slot, and as set those of the slots that are in use.
func (f *Filter) fingerprintInfo() Info {
	slots, bytes := f.set.Size()
	count := f.set.Count()
	return Info{
		Options: f.Options(), Bits: 64 * slots, BitsSet: 64 * count, Probes: 1,
		Keys: count, RateNow: f.set.Rate(), Bytes: bytes + f.block.Size(),
	}
}

func (f *Filter) fingerprintHeader() format.Header {
	count := f.set.Count()
	return format.Header{
		Kind: format.Fingerprints, Hasher: f.hasher, Flags: uint32(f.flags),
		PayloadSize: fingerprint.PayloadSize(count), Parameters: [4]uint64{count},
	}
}

// decodeFingerprintHeader follows the fields that every filter has.
func (s *stored) decodeFingerprintHeader(h *format.Header) format.Fault {
	s.fingerprints = h.Parameters[0]
	s.Capacity, s.Rate = max(s.fingerprints, 1), restoredRate
	if s.placed || !s.hasFingerprints() || !s.valid() || h.Parameters != [4]uint64{s.fingerprints} ||
		s.fingerprints > fingerprint.MostKeys || h.PayloadSize != fingerprint.PayloadSize(s.fingerprints) {
		return format.Damaged
	}
	return format.NoFault
}

func (s *stored) restoreFingerprints(r *format.Reader) (*Filter, errs.Code) {
	set, code := fingerprint.Read(r, s.words, s.fingerprints)
	if code != errs.OK {
		return nil, code
	}
	return withFingerprints(s.Options, set)
}
