// Package hll is the HyperLogLog sketch, with the register layout of UltraLogLog (Ertl, 2024).
package hll

import (
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"xtcprob/internal/errs"
	"xtcprob/internal/estimate"
	"xtcprob/internal/fmath"
	"xtcprob/internal/mem"
)

const exactLimit = 100

// A Sketch lives outside the Go heap, from New until Free.
type Sketch struct {
	registers []byte
	precision uint
	known     int // tokens seen, until that passes exactLimit
	tokens    [exactLimit + 1]uint32
	block     mem.Block
}

// New makes an empty sketch of 2^precision registers.
func New(precision int) (*Sketch, errs.Code) {
	if precision < 4 || precision > 18 {
		return nil, errs.Invalid
	}
	s, tail, block := mem.New[Sketch](1 << precision)
	if s == nil {
		return nil, errs.NoMemory
	}
	s.registers, s.precision, s.block = tail, uint(precision), block
	return s, errs.OK
}

// Free releases the sketch.
func (s *Sketch) Free() { s.block.Free() }

func rank(hash uint64, indexBits uint) uint {
	return uint(bits.LeadingZeros64(hash<<indexBits|1<<(indexBits-1))) + 1
}

func mergeRegister(a, b byte) byte {
	const carried = "\x03\x02\x01\x00\x03\x03\x02\x02\x01\x01\x01\x01\x00\x00\x00\x00"
	hi, lo := max(a, b), min(a, b)
	return hi | carried[min((hi|3)-lo, 15)]
}

func (s *Sketch) remember(token uint32) {
	if s.known <= exactLimit && !slices.Contains(s.tokens[:s.known], token) {
		s.tokens[s.known] = token
		s.known++
	}
}

// Add inserts key.
func (s *Sketch) Add(key string) {
	hash := xxh3.HashString(key)
	register := &s.registers[hash>>(64-s.precision)]
	*register = mergeRegister(*register, byte(4*(rank(hash, s.precision)+2)))
	if s.known <= exactLimit {
		s.remember(uint32(hash>>38<<6) | uint32(rank(hash, 26)))
	}
}

// Merge adds the keys of src.
func (s *Sketch) Merge(src *Sketch) errs.Code {
	if s.precision != src.precision {
		return errs.Invalid
	}
	for i, register := range src.registers {
		s.registers[i] = mergeRegister(s.registers[i], register)
	}
	for _, token := range src.tokens[:src.known] {
		s.remember(token)
	}
	return errs.OK
}

// Count estimates the number of distinct keys.
func (s *Sketch) Count() uint64 {
	if s.known <= exactLimit {
		return uint64(s.known)
	}
	var histogram [256]uint32
	for _, register := range s.registers {
		histogram[register]++
	}
	tally := estimate.Tally{Precision: int(s.precision)}
	tally.Top[0] = histogram[0]
	for register := 12; register < len(histogram); register++ {
		n, u := histogram[register], register/4-2
		tally.Top[u] += n
		tally.Seen[u] += n
		if register&2 != 0 {
			tally.Seen[u-1] += n
		}
		if register&1 != 0 && u > 2 {
			tally.Seen[u-2] += n
		}
	}
	return fmath.RoundToCount(tally.Count())
}
