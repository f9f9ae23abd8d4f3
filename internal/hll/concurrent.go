package hll

import (
	"encoding/binary"
	"sync/atomic"

	"xtcprob/internal/errs"
	"xtcprob/internal/hashing"
	"xtcprob/internal/mem"
)

// A concurrent sketch needs no lock because registers only grow, in any order. Go has no atomic
// bytes, so they change a word of eight at a time.

const stripeBits = 6

// stripes spread the count of additions over cache lines, so that threads do not queue for one.
type stripes [1 << stripeBits]struct {
	count atomic.Uint64
	_     [mem.CacheLine - 8]byte
}

func (s *Sketch) countAdditions(n uint64) {
	if s.stripes == nil {
		s.additions += n
		return
	}
	const pageBits = 12
	s.stripes[(mem.StackAddress()>>pageBits)*hashing.Golden>>(64-stripeBits)].count.Add(n)
}

func (s *Sketch) totalAdditions() uint64 {
	total := s.additions
	if s.stripes != nil {
		for i := range s.stripes {
			total += s.stripes[i].count.Load()
		}
	}
	return total
}

func raiseShared(registers []byte, hash uint64) {
	index, register := split(hash, uint64(len(registers)))
	word := &mem.View[uint64](registers)[index/8]
	shift := 8 * (index%8 ^ firstByte()) % 64
	for {
		before := atomic.LoadUint64(word)
		old := byte(before >> shift)
		change := uint64(old^raised(uint(old), register)) << shift
		if change == 0 || atomic.CompareAndSwapUint64(word, before, before^change) {
			return
		}
	}
}

// firstByte is which byte of a word comes first in memory, counting from the least significant.
func firstByte() uint64 { return uint64(binary.NativeEndian.Uint16([]byte{0, 7}) % 256) }

// mergeShared merges into a private copy, and publishes the words that changed. A stretch in which
// another thread got there first is done again.
func mergeShared(dst, src []byte) {
	var beforeBuffer, afterBuffer mem.Snapshot
	for words := mem.View[uint64](dst); len(src) > 0; {
		before := mem.Stable(words[:len(src)/8], true, &beforeBuffer)
		after := afterBuffer[:copy(afterBuffer[:], before)]
		mergeRegisters(mem.View[byte](after), src[:8*len(after)])
		done := 0
		for done < len(after) && (after[done] == before[done] ||
			atomic.CompareAndSwapUint64(&words[done], before[done], after[done])) {
			done++
		}
		words, src = words[done:], src[8*done:]
	}
}

// read returns some of the registers from index `from` on: see mem.Stable.
func (s *Sketch) read(from int, buffer *mem.Snapshot) []byte {
	return mem.View[byte](mem.Stable(mem.View[uint64](s.registers[from:]), s.flags == Concurrent, buffer))
}

// still returns the sketch in a form that nobody is adding to: itself, or a copy if it is concurrent.
func (s *Sketch) still() (*Sketch, errs.Code) {
	if s.flags == Concurrent {
		return s.Copy()
	}
	return s, errs.OK
}

// release ends the use of what still returned.
func (s *Sketch) release(still *Sketch) {
	if still != s {
		still.Free()
	}
}
