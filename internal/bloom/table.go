package bloom

import "xtcprob/internal/hashing"

// A table is what the kernels need of a filter.
type table struct {
	Words   *uint64
	Bits    uint64
	Probes  uint32
	Blocked bool
}

const (
	remixMultiplier = 0xd1342543de82ef95
	golden          = hashing.Golden
	shortSecret     = hashing.ShortSecret
)
