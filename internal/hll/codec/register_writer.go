package codec

import (
	"encoding/binary"
	"math/bits"

	"xtcprob/internal/hll/register"
	"xtcprob/internal/mem"
)

// A rule says how a register value moves a lane's state, which is its slot plus `slots`. The state
// sheds (state + widthBias) >> stateBits low bits. What is left, plus `first`, indexes the states.
type rule struct{ widthBias, first int16 }

const (
	stateBits = slotBits + 1
	// escapeBias is the widthBias of every value that owns no slot. It always sheds slotBits, and
	// is greater than any other.
	escapeBias = slotBits << stateBits
)

// A registerWriter is the inverse of a RegisterReader, so it takes the registers last to first.
type registerWriter struct {
	rules  [256]rule
	states [slots]uint16 // those of each value in turn
	state  [lanes]uint32

	pending uint64 // fewer than 8 bits between groups
	width   uint   // of pending
	filled  int    // whole bytes in buffer
	buffer  [stretch*(slotBits+8)/8 + 16]byte
}

// stretch is the number of registers between flushes of the buffer.
const stretch = 64

// compressRegisters returns the size of the payload, and writes as much of it as fits in out.
//
//go:noinline // to keep the writer out of its callers' frames
func compressRegisters(registers []byte, precision int, out []byte) int {
	var w registerWriter
	mean := register.Survey(registers, precision).Sum >> precision
	w.prepare(modelFor(mean))
	return w.write(registers, mean, out)
}

func (w *registerWriter) write(registers []byte, mean int, out []byte) (size int) {
	w.put(uint64(mean), 8)
	for end := len(registers); end > 0; end -= stretch {
		w.encode(registers[max(end-stretch, 0):end])
		size = w.flush(out, size)
	}
	for lane := lanes - 1; lane >= 0; lane-- {
		w.put(uint64(w.state[lane]-slots), slotBits)
	}
	w.put(1, 8) // A 1 marks the end, and the 0 bits after it complete its byte.
	return w.flush(out, size)
}

func (w *registerWriter) prepare(m model) {
	w.fillStates(m)
	for value := range w.rules {
		w.rules[value] = rule{escapeBias, slots - 2}
	}
	total := 0
	for i, frequency := range m.frequencies {
		if value := i + m.shift; frequency > 0 && value <= 255 {
			most := stateBits - bits.Len16(frequency)
			w.rules[value] = rule{int16(most<<stateBits - int(frequency)<<most), int16(total - int(frequency))}
		}
		total += int(frequency)
	}
	w.state = [lanes]uint32{slots, slots, slots, slots}
}

func (w *registerWriter) fillStates(m model) {
	// Stack is short, so this borrows the space of the rules, which are filled in later.
	owners, next := (*[slots]byte)(mem.View[byte](w.rules[:])), mem.View[uint16](w.rules[len(w.rules)/2:])
	next[0] = 0
	for i := 1; i < modelWidth; i++ {
		next[i] = next[i-1] + m.frequencies[i-1]
	}
	next[escape] = slots - 1
	spread(m, owners)
	for slot, owner := range owners {
		w.states[next[owner]] = uint16(slots + slot)
		next[owner]++
	}
}

func (w *registerWriter) put(number uint64, width uint) {
	pending := w.pending | number<<(w.width%8)
	width += w.width
	binary.LittleEndian.PutUint64(w.buffer[w.filled:], pending)
	w.pending, w.width, w.filled = pending>>(width&^7%64), width%8, w.filled+int(width/8)
}

func (w *registerWriter) flush(out []byte, size int) int {
	copy(out[min(size, len(out)):], w.buffer[:w.filled])
	size, w.filled = size+w.filled, 0
	return size
}

func (w *registerWriter) encode(registers []byte) {
	for len(registers) > 0 {
		registers = registers[:w.encodeRun(registers)]
		if rest := len(registers) - lanes; rest >= 0 {
			w.encodeGroup((*[lanes]byte)(registers[rest:]))
			registers = registers[:rest]
		}
	}
}

// encodeGroup takes one step in each lane.
func (w *registerWriter) encodeGroup(group *[lanes]byte) {
	for lane := lanes - 1; lane >= 0; lane-- {
		if w.rules[group[lane]].widthBias == escapeBias {
			w.put(uint64(group[lane]), 8)
		}
	}
	w.stepLanes(group)
}

func (w *registerWriter) stepLanes(group *[lanes]byte) {
	shed, width := w.stepLane(3, group[3], 0, 0)
	shed, width = w.stepLane(2, group[2], shed, width)
	shed, width = w.stepLane(1, group[1], shed, width)
	w.put(w.stepLane(0, group[0], shed, width))
}

// stepLane appends the bits that the lane sheds to a number of the given width.
func (w *registerWriter) stepLane(lane int, value byte, number uint64, width uint) (uint64, uint) {
	r, state := w.rules[value], w.state[lane]
	shed := (state + uint32(r.widthBias)) >> stateBits % 32
	w.state[lane] = uint32(w.states[(state>>shed+uint32(r.first))%slots])
	return number | uint64(state&(1<<shed-1))<<(width%64), width + uint(shed)
}

// encodeRunPortable encodes groups from the end, until it comes to one that has an escape. It
// returns the number of registers that are left.
func (w *registerWriter) encodeRunPortable(registers []byte) (left int) {
	for left = len(registers); left > 0; left -= lanes {
		group := (*[lanes]byte)(registers[left-lanes:])
		if max(w.rules[group[0]].widthBias, w.rules[group[1]].widthBias,
			w.rules[group[2]].widthBias, w.rules[group[3]].widthBias) == escapeBias {
			break
		}
		w.stepLanes(group)
	}
	return left
}
