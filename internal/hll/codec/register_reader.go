package codec

import (
	"math/bits"

	"xtcprob/internal/hll/register"
	"xtcprob/internal/mem"
)

// A step is what a slot decodes to. From its lowest byte up, it holds the number of bits to read,
// the register, and two bytes to add to those bits to get the next slot.
type step uint32

const (
	// escapeFlag marks the step of the escape. It lies above the sum of any four other steps.
	escapeFlag step = 1 << 28
	// impossible is no register. It takes the place of values that a shift has pushed past 255.
	impossible = 2
)

func (s step) width() uint { return uint(s % 64) }
func (s step) value() byte { return byte(s >> 8) }

// follow returns the next slot, given a word that starts with the bits to read.
func (s step) follow(word uint64) uint32 {
	return (uint32(s>>16) + uint32(word)&^(^uint32(0)<<(s%32))) % slots
}

// A RegisterReader decompresses registers, in the order of their indexes. It reads its bits from
// the last to the first, since a coder undoes its steps in reverse.
type RegisterReader struct {
	steps [slots]step
	slot  [lanes]uint32
	at    int // bits not yet read
	data  []byte

	model model
	left  int // registers not yet read
	valid bool

	buffer [128]uint16 // registers for Next; before that, counts for fillSteps
}

// Open starts on a payload of compressed registers. After a fault, Next returns nothing.
func (r *RegisterReader) Open(p *Payload) {
	size := len(p.Bytes)
	r.left = 1 << p.Precision
	r.valid = size > 1 && size < r.left && p.Bytes[0] >= lowestMean && p.Bytes[size-1] != 0
	if !r.valid {
		return
	}
	r.model, r.data = modelFor(int(p.Bytes[0])), p.Bytes[1:]
	r.at = 8*(len(r.data)-1) + bits.Len8(p.Bytes[size-1]) - 1
	for lane := range r.slot {
		r.slot[lane] = uint32(r.read(slotBits) % slots)
	}
	r.fillSteps()
}

func (r *RegisterReader) fillSteps() {
	m, steps, counts := r.model, &r.steps, &r.buffer
	spread(m, steps)
	copy(counts[:], m.frequencies[:])
	for slot, owner := range steps[:slots-1] {
		count, value := uint(counts[owner]), int(owner)+m.shift
		counts[owner]++
		if value > 255 {
			value = impossible
		}
		width := uint(slotBits+1-bits.Len(count)) % 16
		steps[slot] = step(width) | step(value)<<8 | step(count<<width-slots)<<16
	}
	steps[slots-1] = slotBits | escape<<8 | escapeFlag
}

// read steps back over some bits, and returns a word that starts with them.
func (r *RegisterReader) read(width uint) uint64 {
	if r.at < int(width) {
		r.valid = false
		return 0
	}
	r.at -= int(width)
	return bitsAt(r.data, r.at)
}

// Next returns the next registers, or none at the end. They are a multiple of 8 in number, and
// possible ones only if the payload is Valid.
func (r *RegisterReader) Next() []byte {
	buffer := mem.View[byte](r.buffer[:])
	registers := buffer[:min(len(buffer), r.left)]
	r.left -= len(registers)
	for done := 0; done < len(registers) && r.valid; {
		if r.at >= runMargin {
			done += r.decodeRun(registers[done:])
		} else {
			r.decodeGroup(registers[done:])
			done += lanes
		}
		r.readEscaped(registers[done-lanes : done])
	}
	if !r.valid {
		return nil
	}
	return registers
}

// decodeGroup takes one step in each lane.
func (r *RegisterReader) decodeGroup(group []byte) {
	for lane, slot := range r.slot {
		s := r.steps[slot]
		group[lane], r.slot[lane] = s.value(), s.follow(r.read(s.width()))
	}
}

func (r *RegisterReader) readEscaped(group []byte) {
	for i, value := range group {
		if value == escape {
			group[i] = byte(r.read(8))
			r.valid = r.valid && !r.model.owns(group[i])
		}
	}
}

// runMargin is the fewest unread bits from which one load gets all that a group may need.
const runMargin = 56

// decodeRunPortable repeats decodeGroup at least once. It stops when out is full, a group has an
// escape, or fewer than runMargin bits are left. It returns the number of registers.
func (r *RegisterReader) decodeRunPortable(out []byte) (done int) {
	a, b, c, d, at := r.slot[0], r.slot[1], r.slot[2], r.slot[3], uint(r.at)
	for escaped := false; !escaped && done < len(out) && at >= runMargin; done += lanes {
		start := (at - runMargin) &^ 7
		word, group := bitsAt(r.data, int(start)), (*[lanes]byte)(out[done:])
		sa, sb, sc, sd := r.steps[a%slots], r.steps[b%slots], r.steps[c%slots], r.steps[d%slots]
		group[0], group[1], group[2], group[3] = sa.value(), sb.value(), sc.value(), sd.value()
		escaped = (sa|sb|sc|sd)&escapeFlag != 0
		at -= start + sa.width()
		a = sa.follow(word >> (at % 64))
		at -= sb.width()
		b = sb.follow(word >> (at % 64))
		at -= sc.width()
		c = sc.follow(word >> (at % 64))
		at -= sd.width()
		d = sd.follow(word >> (at % 64))
		at += start
	}
	r.slot, r.at = [lanes]uint32{a, b, c, d}, int(at)
	return done
}

// CopyRegisters fills out from a valid payload that holds all the registers.
//
//go:noinline // to keep the reader out of its callers' frames
func (p *Payload) CopyRegisters(out []byte) {
	if p.Encoding == Registers {
		copy(out, p.Bytes)
		return
	}
	var reader RegisterReader
	reader.Open(p)
	for registers := reader.Next(); len(registers) > 0; registers = reader.Next() {
		out = out[copy(out, registers):]
	}
}

//go:noinline // to keep the reader out of its callers' frames
func (p *Payload) validCompressedRegisters() bool {
	var reader RegisterReader
	used, sum := 0, 0
	for reader.Open(p); reader.valid && reader.left > 0; {
		found := register.Survey(reader.Next(), p.Precision)
		if found.Impossible {
			return false
		}
		used, sum = used+found.Used, sum+found.Sum
	}
	plain, _ := PlainRegisters(used, 1<<p.Precision)
	return reader.valid && reader.at == 0 && reader.slot[0]|reader.slot[1]|reader.slot[2]|reader.slot[3] == 0 &&
		plain == Registers && sum>>p.Precision == int(p.Bytes[0])
}

func (p *Payload) validPlainRegisters() bool {
	m := 1 << p.Precision
	if len(p.Bytes) != m {
		return false
	}
	found := register.Survey(p.Bytes, p.Precision)
	plain, _ := PlainRegisters(found.Used, m)
	return !found.Impossible && plain == Registers &&
		(!p.Packed || compressRegisters(p.Bytes, p.Precision, nil) >= m)
}
