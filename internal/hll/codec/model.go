package codec

// Compressed registers use a table-based asymmetric numeral system (tANS; Duda, 2013). A coder's
// state is one of 512 slots, and each common register value owns a number of the slots that matches
// its probability. Those depend only on the keys per register, so the mean register selects one of
// a few fixed models, and no table is stored.

const (
	slotBits = 9
	slots    = 1 << slotBits
	// lanes is the number of coders that take turns, so that a CPU can run them side by side.
	lanes = 4

	// escape owns the last slot. It stands for a value that owns none, which follows in full.
	escape = 1

	// Registers with a lower mean are pairs.
	lowestMean = 3
	// From this mean on hardly any register is low. So doubling the keys only adds 4 to every
	// register, and the last four models repeat.
	repeatingMean = 36
	// modelWidth bounds the values that own slots, before any shift.
	modelWidth = 80
)

// A model says how many slots each register value owns.
type model struct {
	frequencies *[modelWidth]uint16
	shift       int // frequencies[i] is for the value i + shift
}

// modelFor takes the mean of the registers, rounded down, which is at least lowestMean.
func modelFor(mean int) model {
	shift := max(mean-repeatingMean, 0) &^ 3
	return model{&models[mean-shift-lowestMean], shift}
}

func (m model) owns(value byte) bool {
	i := int(value) - m.shift
	return i >= 0 && i < modelWidth && m.frequencies[i] > 0
}

// spread fills each slot with its owner, less the shift, or with escape. The stride scatters the
// slots of one value evenly, which the compression depends on.
func spread[T ~byte | ~uint32](m model, owners *[slots]T) {
	const stride = 323
	slot := uint(slots - 1)
	owners[slot] = escape
	for owner, frequency := range m.frequencies {
		for range frequency {
			slot = (slot + stride) % slots
			owners[slot] = T(owner)
		}
	}
}
