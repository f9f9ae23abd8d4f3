package mem

import "sync/atomic"

// A Snapshot is stack space for Stable.
type Snapshot [64]uint64

// Stable returns a prefix of words that is safe to read without atomics: all of them, or, if other
// threads may be writing, a copy of as many as fit in buffer.
func Stable(words []uint64, changing bool, buffer *Snapshot) []uint64 {
	if !changing {
		return words
	}
	copied := buffer[:min(len(words), len(buffer))]
	for i := range copied {
		copied[i] = atomic.LoadUint64(&words[i])
	}
	return copied
}
