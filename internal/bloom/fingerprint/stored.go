package fingerprint

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"xtcprob/internal/errs"
	"xtcprob/internal/format"
	"xtcprob/internal/mem"
)

// A payload is a directory with each part's count, and then each part's values in ascending order.
// docs/format.md describes every byte.

const (
	rowSize       = 8 // of the directory: the count, and whether the part is full
	directorySize = partCount * rowSize
	// MostKeys bounds the fingerprints of a payload.
	MostKeys = partCount * mostSlots
)

// PayloadSize is the length of the payload for that many fingerprints.
func PayloadSize(count uint64) uint64 { return directorySize + 8*count }

// Write fills the payload of a writer that has begun. It changes nothing in s, and works without memory.
func (s *Set) Write(w *format.Writer) {
	space := w.Next()
	if len(space) == 0 {
		return
	}
	for index := range s.parts {
		p := &s.parts[index]
		binary.LittleEndian.PutUint32(space[index*rowSize:], p.count)
		binary.LittleEndian.PutUint32(space[index*rowSize+4:], uint32(asByte(p.full())))
	}
	space = space[directorySize:]
	for index := range s.parts {
		space = s.parts[index].write(w, space, s.self.Allocator())
	}
}

// write fills space and then further chunks, and returns what it left of the last.
func (p *part) write(w *format.Writer, space []byte, allocator mem.Allocator) []byte {
	var rest mem.Block // the last values, sorted
	for left, last := 8*int(p.count), uint64(0); left > 0; {
		if len(space) == 0 {
			space = w.Next()
		}
		if len(space) == 0 {
			break
		}
		// Each chunk would cross a crowded run again, so that is sorted at once, if there is memory.
		if rest.Size() == 0 && left > format.ChunkSize && p.crowdedAt(last) {
			rest, _ = allocator.Alloc(uint64(left))
			p.writeSorted(rest.Bytes(), last)
		}
		n := min(left, len(space))
		if sorted := rest.Bytes(); len(sorted) > 0 {
			copy(space, sorted[len(sorted)-left:])
		} else {
			last = p.writeSorted(space[:n], last)
		}
		left, space = left-n, space[n:]
	}
	rest.Free()
	return space
}

// writeSorted fills out with the smallest values above floor, of which there must be enough, and
// returns the last. The slots are nearly in order, so it sorts by insertion.
func (p *part) writeSorted(out []byte, floor uint64) (last uint64) {
	size, filled := uint64(len(p.slots)), 0
	for at := home(floor, len(p.slots)); len(out) > 0; at++ {
		value := p.slots[at&(size-1)]
		if value == 0 && filled == len(out) {
			// No value has passed over an empty slot, so all the rest are larger.
			return binary.LittleEndian.Uint64(out[filled-8:])
		}
		// A value that has wrapped around the end is met twice. It counts the second time.
		if value <= floor || at-home(value, len(p.slots)) >= size {
			continue
		}
		to := filled
		if filled < len(out) {
			filled += 8
		} else if value < binary.LittleEndian.Uint64(out[to-8:]) {
			to -= 8
		} else {
			continue
		}
		for ; to > 0 && binary.LittleEndian.Uint64(out[to-8:]) > value; to -= 8 {
			binary.LittleEndian.PutUint64(out[to:], binary.LittleEndian.Uint64(out[to-8:]))
		}
		binary.LittleEndian.PutUint64(out[to:], value)
	}
	return floor
}

// A directory is a private copy of the stored one, which another process may change.
type directory struct {
	counts [partCount]uint32
	full   [partCount]bool
}

// decode reports whether the start of a payload is a directory of that many fingerprints.
func (d *directory) decode(start []byte, count uint64) bool {
	if len(start) < directorySize {
		return false
	}
	for index := range partCount {
		full := binary.LittleEndian.Uint32(start[index*rowSize+4:])
		if full > 1 {
			return false
		}
		d.counts[index], d.full[index] = binary.LittleEndian.Uint32(start[index*rowSize:]), full == 1
		count -= uint64(d.counts[index])
	}
	return count == 0
}

// tableBytes is about the memory that the parts will take.
func (d *directory) tableBytes() (bytes uint64) {
	for _, count := range &d.counts {
		bytes += 8 << bits.Len64(uint64(count)*16/loadIn16)
	}
	return bytes
}

// Valid reports whether payload, which has the PayloadSize of count, follows every rule.
//
//go:noinline // to keep the directory out of its caller's frame
func Valid(payload []byte, count uint64) bool {
	var d directory
	if !d.decode(payload, count) {
		return false
	}
	values := payload[directorySize:]
	for _, n := range &d.counts {
		for last := uint64(0); n > 0; n, values = n-1, values[8:] {
			value := binary.LittleEndian.Uint64(values)
			if value <= last {
				return false
			}
			last = value
		}
	}
	return true
}

// Read makes the set of count fingerprints whose payload is start, and then what r has left.
func Read(r *format.Reader, start []byte, count uint64) (*Set, errs.Code) {
	var d directory
	if !d.decode(start, count) {
		return nil, r.Refuse(format.Damaged)
	}
	if !mem.HasRoomFor(d.tableBytes()) {
		return nil, errs.NoMemory
	}
	s := New(mem.Allocator{}, 0)
	if s == nil {
		return nil, errs.NoMemory
	}
	code := s.fill(r, &d, start[directorySize:])
	if code != errs.OK {
		s.Free()
		return nil, code
	}
	return s, errs.OK
}

func (s *Set) fill(r *format.Reader, d *directory, chunk []byte) errs.Code {
	if !s.expect(uint64(slices.Min(d.counts[:]))) {
		return errs.NoMemory
	}
	for index, count := range &d.counts {
		if !s.reserve(index, uint64(count)) {
			return errs.NoMemory
		}
	}
	for index := range s.parts {
		p := &s.parts[index]
		for at, last := uint64(0), uint64(0); p.count < d.counts[index]; {
			if len(chunk) == 0 {
				chunk = r.Next()
			}
			if len(chunk) < 8 {
				return r.Refuse(format.CutShort)
			}
			value := binary.LittleEndian.Uint64(chunk)
			if value <= last {
				return r.Refuse(format.Damaged)
			}
			at, last, chunk = p.addLargest(value, at), value, chunk[8:]
		}
		p.markFullIf(d.full[index])
	}
	return r.Verify()
}

// addLargest fills a part from ascending values. `at` is 0 for the first, and then what the last call
// returned. It only moves forward, so even values with the same home take linear time.
func (p *part) addLargest(value, at uint64) uint64 {
	mask := uint64(len(p.slots) - 1)
	for at = max(at, home(value, len(p.slots))); p.slots[at&mask] != 0; {
		at++
	}
	p.slots[at&mask] = value
	p.count++
	return at + 1
}
